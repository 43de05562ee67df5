#include "grader/compile/read_source.h"

#include <fmt/format.h>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/base/sha256.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_files = 64;

std::vector<std::string> quoted_includes(std::string_view text) {
  std::vector<std::string> paths;
  for (const std::string_view whole_line : split(text, '\n')) {
    const std::string_view line = trim(whole_line);
    if (line.starts_with('#') && trim(line.substr(1)).starts_with("include")) {
      paths.emplace_back(between(line, "\"", "\""));
    }
  }
  return paths;
}

// A copy of one of the kit's headers must not stand in for the real one.
bool is_kit_header(const Lab& lab, const fs::path& written) {
  std::error_code absent;
  return written.extension() == ".h" && !written.has_parent_path() && exists(lab.folder / written, absent);
}

// Gives each of the student's files a place below the main one, and points each #include at that.
class Gatherer {
 public:
  Gatherer(const Lab& lab, const Finder& find, Source& source) : lab_(lab), find_(find), source_(source) {}

  void add(const fs::path& name, const fs::path& stored, const fs::path& place) {
    if (source_.files.size() > most_files) {
      throw InputError(fmt::format("{} includes more than the limit of {} own headers", source_.name, most_files));
    }
    places_[stored] = place;
    std::string& bytes = source_.files[place] = read(name, stored);
    for (const std::string& written : quoted_includes(source_.text(place))) {
      const fs::path relative = replace_all(written, "\\", "/");
      if (relative.empty() || relative.is_absolute() || is_kit_header(lab_, relative)) continue;
      const fs::path header = (name.parent_path() / relative).lexically_normal();
      const std::optional<fs::path> found = find_(header);
      if (!found) continue;
      const fs::path usual = (place.parent_path() / relative).lexically_normal();
      if (!places_.contains(*found)) {
        const bool fits = *usual.begin() != ".." && !source_.files.contains(usual);
        add(header, *found, fits ? usual : fmt::format("outside{}", places_.size()) / header.filename());
      }
      if (places_[*found] == usual && relative == written) continue;
      const std::string path = places_[*found].lexically_relative(place.parent_path());
      bytes = replace_all(without_utf16(bytes).value(), fmt::format("\"{}\"", written), fmt::format("\"{}\"", path));
    }
  }

 private:
  std::string read(const fs::path& name, const fs::path& stored) const {
    try {
      return read_text_bytes(stored, lab_.settings.limits.source_kib * kibibyte);
    } catch (const InputError& error) {
      throw InputError(replace_all(error.what(), stored.string(), places_.size() == 1 ? source_.name : name.string()));
    }
  }

  const Lab& lab_;
  const Finder& find_;
  Source& source_;
  std::map<fs::path, fs::path> places_;  // by where the bytes are
};

}  // namespace

Source read_source(const Lab& lab, const fs::path& name, const std::string& shown_name, const Finder& find) {
  Source source{to_utf8(shown_name), "submission" + lab.starter.extension().string(), {}};
  Gatherer(lab, find, source).add(name, find(name).value(), source.main);
  return source;
}

Source read_source(const Lab& lab, const fs::path& path, const std::string& shown_name) {
  const fs::path main = path.filename();
  return read_source(lab, main, shown_name, [&](const fs::path& name) -> std::optional<fs::path> {
    if (name == main) return path;
    std::error_code absent;
    if (*name.begin() == ".." || !is_regular_file(path.parent_path() / name, absent)) return std::nullopt;
    return path.parent_path() / name;
  });
}

Source read_kit_source(const Lab& lab, const fs::path& path) {
  const std::string name = path.lexically_relative(lab.kit_root());
  if (path.extension() == ".o") return {name, "compiled.o", {{"compiled.o", read_file(path)}}};
  Lab unlimited = lab;
  unlimited.settings.limits = {};
  return read_source(unlimited, path, name);
}

bool is_starter(const Source& source, const Lab& lab) { return source.text(source.main) == read_text(lab.starter); }

std::string sha256_of(const Source& source) {
  // A compiled file is not text.
  const auto text_of = [](const std::string& bytes) { return plain_text(bytes).value_or(bytes); };
  std::string text = text_of(source.files.at(source.main));
  for (const auto& [name, header] : source.files) {
    if (name != source.main) text.append(1, '\0').append(name).append(1, '\0').append(text_of(header));
  }
  return sha256(text);
}

}  // namespace warplab
