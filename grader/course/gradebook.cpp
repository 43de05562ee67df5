#include "grader/course/gradebook.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/course/names.h"
#include "grader/course/written_dates.h"

namespace warplab {
namespace {

// Blackboard comes last, since its one sure column is in other systems' gradebooks too.
constexpr std::array systems{&canvas, &brightspace, &moodle, &blackboard};

// Any gradebook may have these two beside its own.
struct AddedColumns {
  Columns aliases;
  Columns group;
};

void find_layout(Gradebook& book) {
  for (const CourseSystem* system : systems) {
    if (const std::optional<SheetLayout> layout = system->layout_of(book.sheet)) {
      std::tie(book.system, book.layout) = std::pair(system, *layout);
      return;
    }
  }
  book.layout = {"", columns_headed(book.sheet, "id"), name_columns(book.sheet), email_columns(book.sheet),
                 columns_headed(book.sheet, "username")};
  if (!book.layout.key.empty()) return;
  throw InputError(book.sheet.place(0) +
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

std::string first_cell(const Spreadsheet& sheet, std::size_t row, const Columns& columns) {
  const std::vector<std::string> found = cells(sheet, row, columns);
  return found.empty() ? "" : found.front();
}

// The status is a list such as `Submitted - 2 days late - Extension granted until: <date>`, in any language.
// An extension is the only part with a date in it.
std::optional<Moment> extension_in(const std::vector<std::string>& statuses) {
  for (const std::string& status : statuses) {
    const std::string parts = replace_all(status, " - ", "\n");
    for (const std::string_view part : split(parts, '\n')) {
      const std::size_t colon = part.find(": ");
      const std::optional<Moment> date = parse_moment(part.substr(colon == std::string_view::npos ? 0 : colon + 2));
      if (date) return date;
    }
  }
  return std::nullopt;
}

// The number belongs to the assignment, and the address to the person.
void read_participant(Person& person, const Spreadsheet& sheet, const SheetLayout& layout) {
  person.identity.id = person.key.substr(person.key.find_last_not_of("0123456789") + 1);
  if (person.identity.id.empty()) throw InputError(sheet.place(person.row) + ": this row has no participant's number");
  person.logins.push_back(person.key);
  if (!person.identity.email.empty()) person.key = person.identity.email;
  const std::string date = first_cell(sheet, person.row, layout.submitted);
  person.submitted.time = parse_moment(date);
  if (!person.submitted.time && date.size() > 1) person.submitted.unread = date;
  person.extension = extension_in(cells(sheet, person.row, layout.status));
}

Person person_in(const Spreadsheet& sheet, std::size_t row, const SheetLayout& layout, const AddedColumns& added) {
  const std::string key = first_cell(sheet, row, layout.key);
  // The downloads of Brightspace and Moodle have other numbers than their gradebooks' keys.
  const bool in_downloads = layout.system != "brightspace" && layout.system != "moodle";
  Person person{.key = key,
                .identity = {layout.system, in_downloads ? key : "", join(cells(sheet, row, layout.name), " "),
                             first_cell(sheet, row, layout.email)},
                .logins = cells(sheet, row, layout.logins),
                .group = first_cell(sheet, row, added.group.empty() ? layout.group : added.group),
                .row = row};
  const std::string aliases = replace_all(join(cells(sheet, row, added.aliases), "|"), ";", "|");
  for (const std::string_view alias : split(aliases, '|')) {
    // A comma may part two aliases, or be that of Smith, John.
    person.aliases.emplace_back(trim(alias));
    for (const std::string_view part : split(contains(alias, ",") ? alias : "", ','))
      person.aliases.emplace_back(trim(part));
  }
  if (!layout.participant.empty() && !key.empty()) read_participant(person, sheet, layout);
  return person;
}

}  // namespace

Gradebook read_gradebook(const std::filesystem::path& path, const Encoding& encoding) {
  Gradebook book{Spreadsheet(path, encoding)};
  find_layout(book);
  const SheetLayout& layout = book.layout;
  const AddedColumns added{columns_headed(book.sheet, "aliases|alias"), columns_headed(book.sheet, "group")};
  for (const Columns& columns : {layout.key, layout.name, layout.email, layout.logins, added.aliases, added.group})
    book.identifying.insert(columns.begin(), columns.end());
  std::vector<Person> people;
  std::set<std::string> keys;
  for (std::size_t row = 1; row < book.sheet.row_count(); ++row) {
    const Person person = person_in(book.sheet, row, layout, added);
    // Canvas has rows for the points possible and for a pretend student.
    const std::string name = folded(person.identity.name);
    if (book.system == &canvas && (person.key.empty() || name == "student, test" || name == "test student")) continue;
    if (person.key.empty()) throw InputError(book.sheet.place(row) + ": this row has no id");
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
  const std::string wanted = folded(compatibility_form(heading));
  Columns exact;
  Columns with_suffix;
  std::vector<std::string> choices;
  for (std::size_t column = 0; column < gradebook.sheet.column_count(); ++column) {
    if (gradebook.identifying.contains(column)) continue;
    const std::string text = folded(compatibility_form(choices.emplace_back(gradebook.sheet.at(0, column))));
    if (text == wanted) exact.push_back(column);
    const auto heads = [&](const CourseSystem* system) {
      return (gradebook.system == nullptr || gradebook.system == system) && system->heads(text, wanted);
    };
    if (std::any_of(systems.begin(), systems.end(), heads)) with_suffix.push_back(column);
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

std::optional<double> maximum_of(const Gradebook& gradebook, std::size_t column) {
  if (gradebook.system == nullptr) return std::nullopt;
  const std::optional<double> maximum = gradebook.system->maximum(gradebook.sheet, gradebook.layout, column);
  return maximum > 0 ? maximum : std::nullopt;
}

}  // namespace warplab
