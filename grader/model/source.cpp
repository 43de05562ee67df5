#include "grader/model/source.h"

#include <filesystem>

#include "common/text.h"

namespace warplab {

std::string Source::shown_name(const std::string& file) const {
  return file == main ? name : (std::filesystem::path(name).parent_path() / file).string();
}

std::string Source::text(const std::string& file) const { return plain_text(files.at(file)).value_or(""); }

std::optional<Place> Source::place(std::string_view path, int line) const {
  if (line < 1 || path.starts_with("/usr/")) return std::nullopt;
  for (const auto& [file, bytes] : files) {
    if (std::filesystem::path(file).filename() != std::filesystem::path(path).filename()) continue;
    const std::string whole = text(file);
    const std::vector<std::string_view> lines = split(whole, '\n');
    const std::size_t index = line - 1;
    return Place{shown_name(file), line, to_utf8(index < lines.size() ? lines[index].substr(0, 240) : "")};
  }
  return std::nullopt;
}

std::optional<Place> Source::place(std::string_view location) const {
  const std::size_t colon = location.find(':', location.rfind('/') + 1);
  if (colon == std::string_view::npos) return std::nullopt;
  return place(location.substr(0, colon), leading_number(location.substr(colon + 1)));
}

}  // namespace warplab
