// Names: <name>[_LATE]_<user id>_<attachment id>_<file>, or [LATE_]anon_<id>_<attachment id>_<file>.
// A text entry or a link has no attachment id: <name>[_LATE]_<user id>_text.html.
#include <algorithm>
#include <regex>

#include "grader/course/lms/system.h"
#include "grader/course/names.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

// The two ids of kiss_2031_03_30.zip, kiss_30_3_2031.zip and kiss_20310330_1405_lab.zip are a date.
bool is_dated(const std::string& one, const std::string& other, const std::string& rest) {
  const auto is_date = [](int year, int month, int day) {
    return year >= 2000 && year < 2100 && moment_at(year, month, day, 0, 0);
  };
  const int first = leading_number(one);
  const int second = leading_number(other);
  const int third = leading_number(rest);
  return one.starts_with('0') || other.starts_with('0') || is_date(first, second, std::max(third, 1)) ||
         is_date(third, second, first) || is_date(third, first, second) ||
         (other.size() <= 6 && is_date(first / 10000, first / 100 % 100, first % 100));
}

// Any name with two numbers in it has Canvas's shape, so most of the download must have it, and be no list of dates.
ReadNames read_canvas_names(const TopItems& items) {
  static const std::regex anonymous(R"(((?:LATE_|late_)?anon)_([0-9A-Za-z]+)_(\d+)_(.+))");
  static const std::regex named(R"((.+?)_(\d+)_(\d+)_(.+))");
  static const std::regex entry(R"((.+?)_(\d+)()_((?:text|link)\.html))");
  ReadNames names;
  std::size_t undated = 0;
  for (const auto& [name, item] : items) {
    std::smatch parts;
    if (item.folder || item.starts_with_lab) continue;
    if (!std::regex_match(name, parts, anonymous) && !std::regex_match(name, parts, named) &&
        !std::regex_match(name, parts, entry))
      continue;
    undated += is_dated(parts[2], parts[3], parts[4]) ? 0 : 1;
    std::vector<std::string> sender = words(replace_all(parts.str(1), "_", " "));
    const bool late = std::erase(sender, "LATE") + (sender.size() > 1 ? std::erase(sender, "late") : 0) > 0;
    names[name] = {{{"canvas", parts[2], join(sender, " ")}},
                   parts[4],
                   {.late = late, .serial = leading_number<std::int64_t>(parts.str(3))}};
  }
  return 2 * undated >= items.size() && has_one_name_for_each_id(names) ? names : ReadNames{};
}

std::optional<SheetLayout> canvas_layout(const Spreadsheet& sheet) {
  Columns name = columns_headed(sheet, "student");
  if (name.empty() && columns_headed(sheet, "lastname|firstname|id") == Columns{0, 1, 2}) name = {1, 0};
  const Columns id = columns_headed(sheet, "id");
  // A plain list may also start with a last name, a first name and an id.
  if (name.empty() || id.empty() || (name.size() == 2 && columns_headed(sheet, "section").empty())) return std::nullopt;
  return SheetLayout{"canvas", id, name, email_columns(sheet),
                     columns_headed(sheet, "sisuserid|sisloginid|integrationid")};
}

// The row Points Possible has no id. Its words are in the account's language.
std::optional<double> canvas_maximum(const Spreadsheet& sheet, const SheetLayout& layout, std::size_t column) {
  for (std::size_t row = 1; row < sheet.row_count(); ++row) {
    if (!sheet.at(row, layout.key.front()).empty()) continue;
    if (const std::optional<double> points = number_in(sheet.at(row, column))) return points;
  }
  return std::nullopt;
}

// Lab 1 (1234)
bool is_canvas_heading(const std::string& heading, const std::string& name) {
  static const std::regex id(R"(\(\d{1,20}\))");
  return std::regex_match(suffix_after(heading, name).value_or(""), id);
}

std::string without_version_before(const std::string& file, std::size_t dot) {
  if (dot == std::string::npos || dot == 0) return file;
  const std::size_t dash = file.find_last_not_of("0123456789", dot - 1);
  const bool numbered = dash != std::string::npos && dash + 1 < dot && file[dash] == '-';
  return numbered ? file.substr(0, dash) + file.substr(dot) : file;
}

}  // namespace

const CourseSystem canvas{read_canvas_names, canvas_layout, canvas_maximum, is_canvas_heading};

std::vector<fs::path> names_before_canvas(const fs::path& name) {
  if (name.empty()) return {};
  const std::string file = *name.begin();
  const std::string rest = name.string().substr(file.size());
  std::vector<fs::path> names;
  for (std::size_t dot = file.find('.'); dot != std::string::npos; dot = file.find('.', dot + 1)) {
    if (const std::string before = without_version_before(file, dot); before != file) names.emplace_back(before + rest);
  }
  return names;
}

// Canvas writes a person's name in small letters, run together, and may leave out letters with accents.
bool may_be_canvas_group(const std::string& name_in_download, const std::string& name_of_person) {
  if (name_in_download == canvas_anonymous || name_of_person.empty()) return false;
  const std::vector<std::string> person = name_words(name_of_person, false);
  std::string written = join(name_words(name_in_download, false), "");
  std::string letters = join(person, "");
  const bool has_a_word =
      std::any_of(person.begin(), person.end(), [&](auto& word) { return contains(written, word); });
  std::sort(written.begin(), written.end());
  std::sort(letters.begin(), letters.end());
  return !std::includes(letters.begin(), letters.end(), written.begin(), written.end()) ||
         !(has_a_word || 2 * written.size() >= letters.size());
}

}  // namespace warplab
