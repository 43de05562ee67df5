#include "grader/course/file_kinds.h"

#include "common/text.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

bool has_extension(const fs::path& path, std::string_view extensions) {
  return path.has_extension() && contains(extensions, lower_case(path.extension().string()) + " ");
}

}  // namespace

bool is_source(const fs::path& path) { return has_extension(path, ".cu .cpp .cc .cxx .c++ .c "); }
bool is_header(const fs::path& path) { return has_extension(path, ".h .hh .hpp .hxx .cuh .inc .inl "); }
bool is_text_file(const fs::path& path) { return has_extension(path, ".txt "); }
bool is_notebook(const fs::path& path) { return has_extension(path, ".ipynb "); }
bool is_notebook_cell(const fs::path& path) { return has_extension(path, ".cell "); }
bool is_archive(const fs::path& path) {
  return has_extension(path, ".zip .7z .rar .tar .tgz .tbz2 .txz .gz .bz2 .xz .zst ");
}

fs::path without_txt(const fs::path& path) {
  if (!is_text_file(path)) return path;
  const fs::path shorter = fs::path(path).replace_extension();
  return is_source(shorter) || is_header(shorter) ? shorter : path;
}

std::string bare_stem(const fs::path& path) {
  const fs::path stem = without_txt(path).stem();
  return has_extension(stem, ".tar ") ? stem.stem() : stem;
}

}  // namespace warplab
