#include "grader/base/process_tree.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "common/text.h"
#include "grader/base/descriptor.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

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

}  // namespace warplab
