#include "grader/model/source.h"

#include <filesystem>

#include "common/text.h"

namespace warplab {
namespace {

// A header of the kit's or the toolkit's may have the name of one of the student's, so the folder decides.
std::optional<std::string> file_meant(const Source& source, const std::filesystem::path& path) {
  if (source.folder && source.files.contains(Source::name_from(*source.folder, path)))
    return Source::name_from(*source.folder, path);
  const std::string whole = "/" + path.lexically_normal().string();
  std::vector<std::string> namesakes;
  for (const auto& [file, bytes] : source.files) {
    if (!source.folder && whole.ends_with("/source/" + file)) return file;
    if (std::filesystem::path(file).filename() == path) namesakes.push_back(file);
  }
  // compute-sanitizer gives no folder.
  return namesakes.size() == 1 ? std::optional(namesakes.front()) : std::nullopt;
}

}  // namespace

std::string Source::name_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  const std::filesystem::path whole = (folder / file).lexically_normal();
  const std::string relative = whole.lexically_proximate(folder);
  return relative.size() < whole.native().size() ? relative : whole.string();
}

std::string Source::shown_name(const std::string& file) const {
  if (folder) return file;
  return file == main ? name : (std::filesystem::path(name).parent_path() / file).string();
}

std::string Source::text(const std::string& file) const { return plain_text(files.at(file)).value_or(""); }

std::optional<Place> Source::place(std::string_view path, int line) const {
  const std::optional<std::string> file = line < 1 ? std::nullopt : file_meant(*this, path);
  if (!file) return std::nullopt;
  const std::string whole = text(*file);
  const std::vector<std::string_view> lines = split(whole, '\n');
  const std::size_t index = line - 1;
  return Place{shown_name(*file), line, to_utf8(index < lines.size() ? lines[index].substr(0, 240) : "")};
}

std::optional<Place> Source::place(std::string_view location) const {
  const std::size_t colon = location.find(':', location.rfind('/') + 1);
  if (colon == std::string_view::npos) return std::nullopt;
  return place(location.substr(0, colon), leading_number(location.substr(colon + 1)));
}

}  // namespace warplab
