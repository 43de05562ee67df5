#include "files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <random>

#include "input_error.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

// Several machines may write to one folder.
std::string draft_name() {
  static const unsigned process = std::random_device()();
  return fmt::format(".warplab-{:x}-{}.tmp", process, gettid());
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
  const auto refuse = [&](std::string_view why) {
    return InputError(fmt::format("cannot read {}: {}", path.string(), why));
  };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw refuse(error.message());
  if (!fs::is_regular_file(status)) throw refuse(fs::is_directory(status) ? "it is a folder" : "it is not a file");
  const std::uintmax_t size = fs::file_size(path);
  if (size > limit) {
    throw refuse(limit >= mebibyte ? fmt::format("it is larger than the limit of {} MiB", limit / mebibyte)
                                   : fmt::format("it is larger than the limit of {} KiB", limit / kibibyte));
  }
  std::ifstream stream(path, std::ios::binary);
  std::string bytes(size, '\0');
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) throw refuse(std::strerror(errno));
  return bytes;
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

void write_file(const fs::path& path, std::string_view bytes, unsigned mode) {
  // A device or a pipe, such as /dev/null, must be written to rather than replaced.
  std::error_code ignored;
  const bool in_place = fs::is_other(path, ignored);
  const fs::path draft = in_place ? path : path.parent_path() / draft_name();
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
  bool written = descriptor >= 0 && write_all(descriptor, bytes);
  if (descriptor >= 0 && close(descriptor) != 0) written = false;
  if (written && (in_place || rename(draft.c_str(), path.c_str()) == 0)) return;
  const std::string why = std::strerror(errno);
  if (!in_place) unlink(draft.c_str());
  throw InputError(fmt::format("cannot write {}: {}", path.string(), why));
}

void remove_drafts(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(".warplab-") && name.ends_with(".tmp")) fs::remove(entry.path(), ignored);
  }
}

}  // namespace warplab
