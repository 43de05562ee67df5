#include "grader/cli/standard_streams.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>

#include "common/text.h"
#include "grader/base/environment.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace {

std::mutex console_mutex;
bool step_showing = false;

void write_to(std::FILE* stream, std::string_view text, bool is_step = false) {
  const std::lock_guard lock(console_mutex);
  if (step_showing) std::fputs("\r\033[K", stderr);
  step_showing = is_step;
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

std::string one_line(std::string_view text) { return replace_all(printable(text), "\n", " "); }

void print(std::string_view text) { write_to(stdout, text); }

bool wants_colour() {
  return isatty(STDOUT_FILENO) != 0 && environment_variable("NO_COLOR").empty() &&
         environment_variable("TERM") != "dumb";
}

void show_progress(const std::string& step) {
  winsize window{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && step.size() < window.ws_col) {
    write_to(stderr, one_line(step), true);
  } else {
    write_to(stderr, one_line(step) + "\n");
  }
}

void print_error(std::string_view message) { write_to(stderr, "warplab: " + one_line(message) + "\n"); }

}  // namespace

Console standard_streams() { return {print, print_error, show_progress, wants_colour()}; }

}  // namespace warplab
