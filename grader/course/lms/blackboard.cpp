// Names: <assignment>_<user>_attempt_YYYY-MM-DD-hh-mm-ss_<file>, beside a receipt with the same stem and .txt.
#include <regex>
#include <set>

#include "grader/course/lms/system.h"
#include "grader/course/names.h"
#include "grader/course/written_dates.h"

namespace warplab {
namespace {

// A receipt has a line such as `Name: Full Name (user)`.
std::optional<Identity> read_receipt(const std::filesystem::path& file) try {
  const std::string text = read_text(file);
  const std::string_view line = trim(between(text, "Name:", "\n"));
  const std::size_t bracket = line.rfind(" (");
  if (bracket == std::string_view::npos) return std::nullopt;
  return Identity{"blackboard", std::string(between(line.substr(bracket), "(", ")")),
                  composed(line.substr(0, bracket))};
} catch (const InputError&) {
  return std::nullopt;  // the file's name still gives the user
}

ReadNames read_blackboard_names(const TopItems& items) {
  static const std::regex form(R"((.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt))");
  std::map<std::string, std::smatch> matches;
  std::map<std::string, Identity> receipts;
  std::set<std::string> stems;
  for (const auto& [name, item] : items) {
    std::smatch parts;
    if (!std::regex_match(name, parts, form)) continue;
    matches[name] = parts;
    stems.insert(parts[1]);
    if (const auto sender = parts[3].matched ? std::nullopt : read_receipt(item.stored)) receipts[parts[1]] = *sender;
  }
  const std::string assignment = common_prefix(stems, '_');
  ReadNames names;
  for (const auto& [name, parts] : matches) {
    const std::string stem = parts[1];
    const std::string user = stem.substr(assignment.empty() ? stem.rfind('_') + 1 : assignment.size());
    Stamp stamp{.time = parse_moment(parts.str(2)), .serial = leading_number(parts.str(2).substr(17))};
    if (!stamp.time) stamp.unread = parts[2];
    names[name] = {{receipts.contains(stem) ? receipts[stem] : Identity{"blackboard", user, user}}, parts[3], stamp};
  }
  return names;
}

std::optional<SheetLayout> blackboard_layout(const Spreadsheet& sheet) {
  const Columns user = columns_headed(sheet, "username");
  if (user.empty() || !columns_headed(sheet, "id").empty()) return std::nullopt;
  return SheetLayout{"blackboard", user, name_columns(sheet), email_columns(sheet), columns_headed(sheet, "studentid")};
}

// Lab 1 [Total Pts: 10 Score] |1234. The words are in the account's language.
std::optional<double> blackboard_maximum(const Spreadsheet& sheet, const SheetLayout& /*layout*/, std::size_t column) {
  const std::string& heading = sheet.at(0, column);
  const std::size_t bracket = heading.rfind('[');
  if (bracket == std::string::npos) return std::nullopt;
  for (const std::string& word : words(between(std::string_view(heading).substr(bracket), ":", "]"))) {
    if (const std::optional<double> points = number_in(word)) return points;
  }
  return std::nullopt;
}

bool is_blackboard_heading(const std::string& heading, const std::string& name) {
  return starts_with_any(suffix_after(heading, name).value_or(""), {"[", "|"});
}

}  // namespace

const CourseSystem blackboard{read_blackboard_names, blackboard_layout, blackboard_maximum, is_blackboard_heading};

}  // namespace warplab
