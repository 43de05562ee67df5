#include "grader/runner/emulated/rehearsal.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <set>

#include "grader/runner/crashes.h"
#include "grader/runner/emulated/findings.h"
#include "grader/runner/emulated/runtime.h"
#include "grader/runner/own_filter.h"
#include "grader/runner/report.h"

namespace warplab::emulated {
namespace {

constexpr int input_descriptor = 4;

int null_device = -1;  // open only in a rehearsal

struct DiscardedFiles {
  std::mutex mutex;
  std::set<std::filesystem::path> paths;
};

[[noreturn]] void end_rehearsal(const Site& site) {
  fail({Kind::unsupported, {"it would wait for input, or do what may be done only once"}, {}, site});
}

void on_banned_call(int /*number*/, siginfo_t* /*signal*/, void* context) { end_rehearsal(interrupted_site(context)); }

}  // namespace

void begin_rehearsal() {
  dup2(input_descriptor, STDIN_FILENO);
  close(input_descriptor);
  closefrom(filter_descriptor + 1);  // the user's shell may have opened files for the program
  null_device = open("/dev/null", O_WRONLY);
  struct sigaction action {};
  action.sa_sigaction = on_banned_call;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSYS, &action, nullptr);
  if (!take_on_filter()) report_machine_fault("this system has no seccomp");
}

// These take the place of the C library's fopen, which file streams also call. Many programs open their output before
// their first launch, and the filter would stop them there.
std::FILE* open_stream(const char* path, const char* mode) asm("fopen");
std::FILE* open_large_stream(const char* path, const char* mode) asm("fopen64");
std::FILE* library_fopen(const char* path, const char* mode) asm("_IO_fopen");

std::FILE* open_stream(const char* path, const char* mode) {
  if (null_device < 0 || path == nullptr || std::strchr(mode, '+') != nullptr) return library_fopen(path, mode);
  std::error_code unknown;
  const std::filesystem::path file =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, unknown), unknown);
  const std::lock_guard lock(the<DiscardedFiles>().mutex);
  if (mode[0] != 'r') {
    the<DiscardedFiles>().paths.insert(file);
    return fdopen(dup(null_device), "w");
  }
  // What is read from a pipe is gone.
  if (the<DiscardedFiles>().paths.contains(file) || std::filesystem::is_fifo(path, unknown)) end_rehearsal(here());
  return library_fopen(path, mode);
}

std::FILE* open_large_stream(const char* path, const char* mode) { return open_stream(path, mode); }

}  // namespace warplab::emulated
