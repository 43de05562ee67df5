#include "grader/base/process_tree.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <array>
#include <filesystem>

#include "common/text.h"
#include "grader/base/descriptor.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t bytes_per_inode = 1024;
constexpr int most_threads = 10'000;  // so that counting ends, however fast they multiply

// Empty once the process is gone.
std::string start_of(const fs::path& file) {
  const Descriptor descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 4096> bytes;
  return {bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(0, read(descriptor.get(), bytes.data(), 4096)))};
}

// "12 (any name) S 11 …"
bool is_awake(const std::string& stat) {
  const std::size_t name_end = stat.rfind(") ");
  return name_end != std::string::npos && !contains("TtZX", stat.substr(name_end + 2, 1));
}

}  // namespace

Census take_census(pid_t root) {
  Census census;
  for (std::vector<pid_t> pending{root}; !pending.empty() && census.threads < most_threads;) {
    std::error_code gone;
    fs::directory_iterator thread(fmt::format("/proc/{}/task", pending.back()), gone);
    pending.pop_back();
    std::size_t pages = 0;
    for (; !gone && thread != fs::directory_iterator() && census.threads < most_threads; thread.increment(gone)) {
      ++census.threads;
      if (is_awake(start_of(thread->path() / "stat"))) ++census.awake;
      if (pages == 0) pages = leading_number<std::size_t>(between(start_of(thread->path() / "statm"), " ", " "));
      for (const std::string& child : words(start_of(thread->path() / "children"))) {
        pending.push_back(leading_number(child));
      }
    }
    census.resident_bytes += pages * getpagesize();
  }
  return census;
}

std::size_t bytes_in_private_folders(pid_t sandbox, const std::vector<fs::path>& folders) {
  if (folders.empty()) return 0;
  // The sandbox's first child is the first process inside it.
  const int inside = leading_number(start_of(fmt::format("/proc/{0}/task/{0}/children", sandbox)));
  std::size_t bytes = 0;
  for (const fs::path& folder : folders) {
    const Descriptor mounted(open(fmt::format("/proc/{}/root{}", inside, folder.string()).c_str(), O_PATH | O_CLOEXEC));
    struct stat ours {};
    struct stat theirs {};
    struct statvfs usage {};
    if (fstat(mounted.get(), &theirs) != 0 || fstatvfs(mounted.get(), &usage) != 0) continue;
    if (stat(folder.c_str(), &ours) == 0 && ours.st_dev == theirs.st_dev) continue;  // the sandbox is not yet set up
    bytes += (usage.f_blocks - usage.f_bfree) * usage.f_frsize + (usage.f_files - usage.f_ffree) * bytes_per_inode;
  }
  return bytes;
}

}  // namespace warplab
