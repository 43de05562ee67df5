#include "grader/intake/read_source.h"

#include <fmt/core.h>

#include "common/text.h"
#include "grader/kit/kit.h"
#include "grader/system/sha256.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_files = 64;

std::vector<fs::path> quoted_includes(std::string_view text) {
  std::vector<fs::path> paths;
  for (const std::string_view whole_line : split(text, '\n')) {
    const std::string_view line = trim(whole_line);
    if (line.starts_with('#') && trim(line.substr(1)).starts_with("include")) {
      paths.emplace_back(between(line, "\"", "\""));
    }
  }
  return paths;
}

bool is_own_header(const Lab& lab, const fs::path& folder, const fs::path& relative) {
  if (relative.empty() || relative.is_absolute() || *relative.begin() == "..") return false;
  // A copy of the lab's header must not stand in for the real one.
  std::error_code ignored;
  return fs::is_regular_file(folder / relative, ignored) &&
         !(relative.extension() == ".h" && exists(lab.folder / relative));
}

}  // namespace

Source read_source(const Lab& lab, const fs::path& path, const std::string& shown_name, const Ownership& owns) {
  const std::size_t limit = lab.limits.source_kib * kibibyte;
  Source source{to_utf8(shown_name), "submission" + lab.starter.extension().string(), {}};
  source.files[source.main] = read_text(path, limit);
  for (std::vector<fs::path> pending{source.main}; !pending.empty();) {
    const fs::path includer = pending.back();
    pending.pop_back();
    for (const fs::path& included : quoted_includes(source.files[includer])) {
      const fs::path header = (includer.parent_path() / included).lexically_normal();
      if (source.files.contains(header) || !is_own_header(lab, path.parent_path(), header)) continue;
      if (owns && !owns(path.parent_path() / header)) continue;
      if (source.files.size() > most_files) {
        throw InputError(fmt::format("{} includes more than the limit of {} own headers", source.name, most_files));
      }
      source.files[header] = read_text(path.parent_path() / header, limit);
      pending.push_back(header);
    }
  }
  return source;
}

Source read_kit_source(const Lab& lab, const fs::path& path) {
  Lab unlimited = lab;
  unlimited.limits = {};
  return read_source(unlimited, path, path.lexically_relative(kit().root));
}

std::string sha256_of(const Source& source) {
  std::string text = source.files.at(source.main);
  for (const auto& [name, header] : source.files) {
    if (name != source.main) text.append(1, '\0').append(name).append(1, '\0').append(header);
  }
  return sha256(text);
}

}  // namespace warplab
