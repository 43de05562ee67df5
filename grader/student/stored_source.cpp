#include "grader/student/stored_source.h"

#include "common/files.h"
#include "grader/compile/read_source.h"

namespace warplab {
namespace fs = std::filesystem;

void store_source(const fs::path& folder, const Source& source) {
  for (const auto& [name, text] : source.files) {
    std::error_code reported_next;
    create_directories((folder / name).parent_path(), reported_next);
    write_file(folder / name, text);
  }
  std::vector<fs::path> outdated;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (file.is_regular_file() && !source.files.contains(file.path().lexically_relative(folder)))
      outdated.push_back(file);
  }
  for (const fs::path& file : outdated) remove(file);
}

std::optional<Source> read_stored_source(const fs::path& folder, const std::string& name, const std::string& sha256) {
  Source source{name, "", {}};
  std::error_code absent;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder, absent)) {
    if (!file.is_regular_file() || file.path().filename().string().starts_with('.')) continue;
    const std::string path = file.path().lexically_relative(folder);
    source.files[path] = read_file(file);
    if (path == "submission.cu" || path == "submission.cpp") source.main = path;
  }
  if (source.main.empty() || sha256_of(source) != sha256) return std::nullopt;
  return source;
}

}  // namespace warplab
