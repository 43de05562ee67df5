#include "grader/intake/gradebook.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/intake/names.h"

namespace warplab {
namespace {

using Columns = std::vector<std::size_t>;

struct Layout {
  std::string system;
  Columns id;  // the first that holds anything
  Columns name;
  Columns email;
  Columns aliases;
  Columns submitted{};
};

Columns columns_headed(const Spreadsheet& sheet, std::string_view headings) {
  Columns found;
  for (const std::string_view heading : split(headings, '|')) {
    for (std::size_t column = 0; column < sheet.column_count(); ++column) {
      if (join(name_words(sheet.at(0, column)), "") == heading) found.push_back(column);
    }
  }
  return found;
}

std::string trailing_digits(const std::string& text) { return text.substr(text.find_last_not_of("0123456789") + 1); }

// Its headings may be in any language, but two differ only in brackets: Last modified (submission) and (grade).
std::optional<Layout> moodle_layout(const Spreadsheet& sheet) {
  Layout layout{"moodle", {0}, {}, {}, {}};
  std::map<std::string, Columns> by_start;
  for (std::size_t column = 1; column < sheet.column_count(); ++column) {
    const std::string& heading = sheet.at(0, column);
    if (contains(heading, "(") && leading_number(between(heading, "(", ")")) == 0) {
      by_start[folded(heading.substr(0, heading.find('(')))].push_back(column);
    }
    if (layout.email.empty() && sheet.row_count() > 1 && contains(sheet.at(1, column), "@")) layout.email = {column};
  }
  for (const auto& [start, columns] : by_start) {
    if (columns.size() == 2 && layout.submitted.empty()) layout.submitted = {columns[0]};
  }
  const std::string first = sheet.row_count() > 1 ? sheet.at(1, 0) : "";
  const bool numbered = !trailing_digits(first).empty() && trailing_digits(first) != first;
  if (columns_headed(sheet, "identifier").empty()) {
    if (!numbered || layout.submitted.empty()) return std::nullopt;
    if (layout.email != Columns{1}) layout.name = {1};
  } else {
    layout = {"moodle",
              columns_headed(sheet, "identifier"),
              columns_headed(sheet, "fullname"),
              columns_headed(sheet, "emailaddress"),
              columns_headed(sheet, "idnumber|username"),
              columns_headed(sheet, "lastmodifiedsubmission")};
  }
  return layout;
}

Layout layout_of(const Spreadsheet& sheet) {
  const auto headed = [&](std::string_view headings) { return columns_headed(sheet, headings); };
  const auto has = [&](std::string_view headings) { return !headed(headings).empty(); };
  const Columns email = headed("email|emailaddress");
  if (has("student") && has("id")) {
    return {"canvas", headed("id"), headed("student"), email, headed("sisuserid|sisloginid|integrationid")};
  }
  const Columns name = headed(has("name|fullname") ? "name|fullname" : "firstname|lastname|surname");
  if (has("endoflineindicator|orgdefinedid") && has("orgdefinedid|username")) {
    return {"brightspace", headed("orgdefinedid|username"), name, email, headed("username")};
  }
  if (const std::optional<Layout> moodle = moodle_layout(sheet)) return *moodle;
  if (has("username") && !has("id")) return {"blackboard", headed("username"), name, email, headed("studentid")};
  if (has("id")) return {"", headed("id"), name, email, headed("aliases|alias|username")};
  throw InputError(sheet.place(0) +
                   ": these are not the headings of a gradebook of Canvas, Moodle, Blackboard or Brightspace, nor "
                   "id,name,email,aliases");
}

std::vector<std::string> cells(const Spreadsheet& sheet, std::size_t row, const Columns& columns) {
  std::vector<std::string> found;
  for (const std::size_t column : columns) {
    const std::string& text = sheet.at(row, column);
    const std::size_t start = text.starts_with('#') ? 1 : 0;  // Brightspace's
    if (text.size() > start) found.push_back(text.substr(start));
  }
  return found;
}

Person person_in(const Spreadsheet& sheet, std::size_t row, const Layout& layout) {
  const auto first = [&](const Columns& columns) {
    const std::vector<std::string> found = cells(sheet, row, columns);
    return found.empty() ? "" : found.front();
  };
  Person person{first(layout.id),
                {layout.system, first(layout.id), join(cells(sheet, row, layout.name), " "), first(layout.email)}};
  person.row = row;
  person.submitted = parse_moment(first(layout.submitted));
  const std::string aliases =
      replace_all(replace_all(join(cells(sheet, row, layout.aliases), ";"), "|", ";"), ",", ";");
  for (const std::string_view alias : split(aliases, ';')) person.aliases.emplace_back(trim(alias));
  // The download has other numbers.
  if (layout.system == "brightspace") person.identity.id.clear();
  if (layout.system != "moodle") return person;
  // The number belongs to the assignment, and the address to the person.
  person.identity.id = trailing_digits(person.key);
  person.aliases.push_back(person.key);
  if (!person.identity.email.empty()) person.key = person.identity.email;
  return person;
}

// As in `Lab 1 (1234)`, `Lab 1 [Total Pts: 100 Score] |1234` and `Lab 1 Points Grade <Numeric MaxPoints:100>`.
bool is_with_suffix(const std::string& heading, const std::string& wanted) {
  if (!heading.starts_with(wanted)) return false;
  const std::string_view suffix = trim(std::string_view(heading).substr(wanted.size()));
  return starts_with_any(suffix, {"[", "|", "<", "points grade"}) ||
         (suffix.starts_with('(') && suffix.substr(1) == std::to_string(leading_number<long>(suffix.substr(1))) + ")");
}

}  // namespace

Gradebook read_gradebook(const std::filesystem::path& path) {
  Gradebook book{Spreadsheet(path)};
  const Layout layout = layout_of(book.sheet);
  book.system = layout.system;
  for (const Columns& columns : {layout.id, layout.name, layout.email, layout.aliases}) {
    book.identifying.insert(columns.begin(), columns.end());
  }
  std::vector<Person> people;
  std::set<std::string> keys;
  for (std::size_t row = 1; row < book.sheet.row_count(); ++row) {
    const Person person = person_in(book.sheet, row, layout);
    // Canvas has rows for the points possible and for a pretend student.
    if (book.system == "canvas" && (person.key.empty() || folded(person.identity.name) == "student, test")) continue;
    if (person.key.empty()) throw InputError(book.sheet.place(row) + ": this row has no id");
    if (book.system == "moodle" && person.identity.id.empty())
      throw InputError(book.sheet.place(row) + ": this row has no participant's number");
    if (leading_number(person.key) > 0 && (person.key.ends_with(".0") || contains(person.key, "E+"))) {
      throw InputError(fmt::format("{}: a spreadsheet has turned an id into {}; use the file as it was exported",
                                   book.sheet.place(row), person.key));
    }
    if (!keys.insert(folded(person.key)).second) {
      throw InputError(fmt::format("{}: an earlier row also has the id {}", book.sheet.place(row), person.key));
    }
    people.push_back(person);
  }
  if (people.empty()) throw InputError(path.string() + " has headings, but no students");
  book.roster = Roster(people);
  return book;
}

std::size_t column_named(const Gradebook& gradebook, const std::string& heading) {
  Columns exact;
  Columns with_suffix;
  std::vector<std::string> choices;
  for (std::size_t column = 0; column < gradebook.sheet.column_count(); ++column) {
    if (gradebook.identifying.contains(column)) continue;
    const std::string& text = choices.emplace_back(gradebook.sheet.at(0, column));
    if (folded(text) == folded(heading)) exact.push_back(column);
    if (is_with_suffix(folded(text), folded(heading))) with_suffix.push_back(column);
  }
  const Columns& found = exact.empty() ? with_suffix : exact;
  if (found.size() == 1) return found[0];
  const std::string place = gradebook.sheet.place(0);
  if (found.empty()) {
    throw InputError(fmt::format("{}: no column of marks is headed '{}'; the others are '{}'", place, heading,
                                 join(choices, "', '")));
  }
  throw InputError(fmt::format("{}: '{}' could mean '{}'; give the whole heading", place, heading,
                               join(cells(gradebook.sheet, 0, found), "' or '")));
}

}  // namespace warplab
