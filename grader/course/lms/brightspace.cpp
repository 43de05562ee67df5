// Names: <id>-<id> - <full name> - <date>[ - <file>]. The date follows the account's language and settings.
#include <algorithm>
#include <regex>

#include "grader/course/lms/system.h"
#include "grader/course/written_dates.h"

namespace warplab {
namespace {

constexpr std::string_view separator = " - ";

// The date is the first part after the name that has a digit, since a name may hold the separator too.
NameParts parts_of(const std::string& id, const std::string& text) {
  const std::size_t after_name = std::min(text.find(separator), text.size());
  const std::size_t digit = text.find_first_of("0123456789", after_name);
  const std::size_t name_end = digit == std::string::npos ? after_name : text.rfind(separator, digit);
  const std::size_t date_start = std::min(name_end + separator.size(), text.size());
  const std::size_t date_end = std::min(text.find(separator, date_start), text.size());
  const std::string date = text.substr(date_start, date_end - date_start);
  Stamp stamp{.time = parse_moment(date)};
  if (!stamp.time) stamp.unread = date;
  return {{{"brightspace", id, text.substr(0, name_end)}},
          text.substr(std::min(date_end + separator.size(), text.size())),
          stamp};
}

ReadNames read_brightspace_names(const TopItems& items) {
  static const std::regex form(R"((\d+)-\d+ - (.+ - .+))");
  ReadNames names;
  for (const auto& [name, item] : items) {
    std::smatch parts;
    if (std::regex_match(name, parts, form)) names[name] = parts_of(parts[1], parts[2]);
  }
  if (!has_one_name_for_each_id(names)) return {};
  if (!names.empty() && items.contains("index.html")) names["index.html"] = {};
  return names;
}

std::optional<SheetLayout> brightspace_layout(const Spreadsheet& sheet) {
  const Columns key = columns_headed(sheet, "orgdefinedid|username");
  if (key.empty() || columns_headed(sheet, "endoflineindicator|orgdefinedid").empty()) return std::nullopt;
  return SheetLayout{"brightspace", key, name_columns(sheet), email_columns(sheet), columns_headed(sheet, "username")};
}

// Lab 1 Points Grade <Numeric MaxPoints:10 Weight:5>
std::optional<double> brightspace_maximum(const Spreadsheet& sheet, const SheetLayout& /*layout*/, std::size_t column) {
  const std::vector<std::string> rest = words(between(lower_case(sheet.at(0, column)), "maxpoints:", ">"));
  return rest.empty() ? std::nullopt : number_in(rest.front());
}

bool is_brightspace_heading(const std::string& heading, const std::string& name) {
  return starts_with_any(suffix_after(heading, name).value_or(""), {"<", "points grade"});
}

}  // namespace

const CourseSystem brightspace{read_brightspace_names, brightspace_layout, brightspace_maximum, is_brightspace_heading};

}  // namespace warplab
