#include "grader/course/lms/system.h"

#include "grader/course/names.h"

namespace warplab {

bool has_one_name_for_each_id(const ReadNames& names) {
  std::map<std::string, std::string> by_id;
  for (const auto& [item, parts] : names) {
    for (const Identity& sender : parts.senders) {
      if (by_id.try_emplace(sender.id, sender.name).first->second != sender.name) return false;
    }
  }
  return true;
}

Columns columns_headed(const Spreadsheet& sheet, std::string_view headings) {
  Columns found;
  for (const std::string_view heading : split(headings, '|')) {
    for (std::size_t column = 0; column < sheet.column_count(); ++column) {
      if (join(name_words(sheet.at(0, column)), "") == heading) found.push_back(column);
    }
  }
  return found;
}

Columns name_columns(const Spreadsheet& sheet) {
  const Columns whole = columns_headed(sheet, "name|fullname");
  return whole.empty() ? columns_headed(sheet, "firstname|lastname|surname") : whole;
}

Columns email_columns(const Spreadsheet& sheet) { return columns_headed(sheet, "email|emailaddress"); }

std::optional<std::string> suffix_after(const std::string& heading, const std::string& name) {
  if (!heading.starts_with(name)) return std::nullopt;
  return std::string(trim(std::string_view(heading).substr(name.size())));
}

}  // namespace warplab
