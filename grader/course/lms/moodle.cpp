// Names: <full name or group>_<number>_assignsubmission_file[_<file>]. The number belongs to one assignment.
#include <regex>

#include "grader/course/lms/system.h"
#include "grader/course/names.h"

namespace warplab {
namespace {

ReadNames read_moodle_names(const TopItems& items) {
  static const std::regex form(R"((.*?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?)");
  ReadNames names;
  for (const auto& [name, item] : items) {
    std::smatch parts;
    if (std::regex_match(name, parts, form)) names[name] = {{{"moodle", parts[2], parts[1]}}, parts[3]};
  }
  return names;
}

template <class Test>
Columns columns_where(const Spreadsheet& sheet, Test holds_for_cell) {
  Columns found;
  for (std::size_t column = 1; column < sheet.column_count(); ++column) {
    bool holds = sheet.row_count() > 1;
    for (std::size_t row = 1; row < sheet.row_count() && holds; ++row)
      holds = holds_for_cell(sheet.at(row, column), sheet.at(1, column));
    if (holds) found.push_back(column);
  }
  return found;
}

Columns address_columns(const Spreadsheet& sheet) {
  return columns_where(sheet,
                       [](const std::string& cell, const std::string& /*first*/) { return contains(cell, "@"); });
}

// Two headings differ only in brackets: Last modified (submission), and then (grade).
Columns submitted_column(const Spreadsheet& sheet) {
  std::map<std::string, Columns> by_start;
  for (std::size_t column = 1; column < sheet.column_count(); ++column) {
    const std::string heading = compatibility_form(sheet.at(0, column));
    if (contains(heading, "(") && leading_number(between(heading, "(", ")")) == 0)
      by_start[folded(heading.substr(0, heading.find('(')))].push_back(column);
  }
  for (const auto& [start, columns] : by_start) {
    if (columns.size() == 2) return {columns[0]};
  }
  return {};
}

// In any language the order is: identifier, name, address, status, group, grade, maximum, the two times.
std::optional<SheetLayout> translated_worksheet(const Spreadsheet& sheet) {
  const std::string first = sheet.row_count() > 1 ? sheet.at(1, 0) : "";
  const std::size_t last_letter = first.find_last_not_of("0123456789");
  SheetLayout layout{"moodle", {0}, {1}, address_columns(sheet), {}, {0}, submitted_column(sheet)};
  if (last_letter == std::string::npos || last_letter + 1 == first.size() || layout.submitted.empty())
    return std::nullopt;
  const auto is_constant = [](const std::string& cell, const std::string& top) {
    return cell == top && number_in(cell);
  };
  for (const std::size_t column : columns_where(sheet, is_constant)) {
    if (column >= 3 && column < layout.submitted.front()) layout.maximum = {column};
  }
  if (layout.email == Columns{1}) layout.name.clear();
  if (layout.maximum.empty()) return layout;
  const std::size_t before_grade = layout.maximum.front() - 2;
  // While marking is anonymous, the status is all that stands between the identifier and the grade.
  if (before_grade == 1) layout.name.clear();
  layout.status = {before_grade, before_grade - 1};
  layout.group = {before_grade};
  return layout;
}

// The export of the course's gradebook starts with the two names, and ends with the time of the export.
std::optional<SheetLayout> course_gradebook(const Spreadsheet& sheet) {
  const auto is_unix_time = [](const std::string& cell, const std::string& /*first*/) {
    return cell.size() == 10 && number_in(cell) > 1e9;
  };
  const Columns times = columns_where(sheet, is_unix_time);
  const bool timed = !times.empty() && times.back() + 1 == sheet.column_count();
  const bool english = !columns_headed(sheet, "idnumber|lastdownloadedfromthiscourse").empty();
  const Columns email = english ? email_columns(sheet) : address_columns(sheet);
  if (email.empty() || !columns_headed(sheet, "id").empty() || !(english || (timed && email.front() >= 2)))
    return std::nullopt;
  return SheetLayout{"moodle", email, english ? name_columns(sheet) : Columns{0, 1}, email,
                     columns_headed(sheet, "idnumber|username")};
}

std::optional<SheetLayout> moodle_layout(const Spreadsheet& sheet) {
  const auto headed = [&](std::string_view headings) { return columns_headed(sheet, headings); };
  if (headed("identifier").empty()) {
    const std::optional<SheetLayout> gradebook = course_gradebook(sheet);
    return gradebook ? gradebook : translated_worksheet(sheet);
  }
  return SheetLayout{.system = "moodle",
                     .key = headed("identifier"),
                     .name = headed("fullname"),
                     .email = headed("emailaddress"),
                     .logins = headed("idnumber|username"),
                     .participant = headed("identifier"),
                     .submitted = headed("lastmodifiedsubmission"),
                     .status = headed("status"),
                     .group = headed("group"),
                     .maximum = headed("maximumgrade")};
}

std::optional<double> moodle_maximum(const Spreadsheet& sheet, const SheetLayout& layout, std::size_t /*column*/) {
  for (std::size_t row = 1; row < sheet.row_count() && !layout.maximum.empty(); ++row) {
    if (const std::optional<double> points = number_in(sheet.at(row, layout.maximum.front()))) return points;
  }
  return std::nullopt;
}

// Assignment: Lab 1 (Real)
bool is_moodle_heading(const std::string& heading, const std::string& name) {
  const std::string item(trim(heading.substr(0, heading.rfind('('))));
  const std::size_t colon = item.find(':');
  return item == name || (colon != std::string::npos && trim(std::string_view(item).substr(colon + 1)) == name);
}

}  // namespace

const CourseSystem moodle{read_moodle_names, moodle_layout, moodle_maximum, is_moodle_heading};

}  // namespace warplab
