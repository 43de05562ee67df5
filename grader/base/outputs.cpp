#include "grader/base/outputs.h"

#include <fmt/format.h>
#include <unistd.h>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/base/sha256.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_output = 2048 * mebibyte;

fs::path note_for(const fs::path& path) { return path.parent_path() / ".warplab" / "written" / path.filename(); }

[[noreturn]] void refuse(const fs::path& path, std::string_view why) {
  throw InputError(fmt::format("cannot write {}: {}", path.string(), why));
}

// Returns the hash of what the path holds now, or nothing if it holds no bytes to lose.
std::optional<std::string> require_own(const fs::path& path) {
  std::error_code absent;
  if (!is_directory(absolute(path).parent_path(), absent)) refuse(path, "its folder does not exist");
  if (is_directory(path, absent)) refuse(path, "it is a folder");
  if (!is_regular_file(path, absent) || file_size(path) == 0) return std::nullopt;
  std::string hash = sha256(read_file(path, largest_output));
  if (!is_regular_file(note_for(path), absent) || !contains(read_file(note_for(path)), hash))
    refuse(path, "it exists, and is not as warplab wrote it; move it away first");
  return hash;
}

}  // namespace

void prepare_folder(const fs::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error = {errno, std::generic_category()};
  if (error) throw InputError(fmt::format("cannot write to {}: {}", folder.string(), error.message()));
}

void require_no_input(const fs::path& path, const Paths& inputs) {
  for (const fs::path& input : inputs) {
    std::error_code absent;
    if (equivalent(input, path, absent)) refuse(path, "it is an input of this command");
  }
}

void require_output_path(const fs::path& path, const Paths& inputs) {
  require_no_input(path, inputs);
  require_own(path);
}

void write_output(const fs::path& path, std::string_view bytes) {
  const std::optional<std::string> before = require_own(path);
  std::error_code absent;
  if (!is_other(path, absent)) {
    // Both hashes are noted first, so that the file is known whenever the process is killed.
    prepare_folder(note_for(path).parent_path());
    write_file(note_for(path), fmt::format("{}\n{}\n", sha256(bytes), before.value_or("")));
  }
  write_file(path, bytes);
}

}  // namespace warplab
