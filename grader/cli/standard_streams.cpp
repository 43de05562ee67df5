#include "grader/cli/standard_streams.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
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

void print_aside(std::string_view text) { write_to(stderr, text); }

bool wants_colour(int stream) {
  return isatty(stream) != 0 && environment_variable("NO_COLOR").empty() && environment_variable("TERM") != "dumb";
}

std::string bar_text(double done) {
  constexpr std::size_t width = 30;
  const double share = std::clamp(done, 0.0, 1.0);
  return fmt::format("[{:<{}}] {:3.0f}% ", std::string(static_cast<std::size_t>(share * width), '#'), width,
                     100 * share);
}

void show_progress(const Step& step) {
  winsize window{};
  const std::string text = one_line(step.text);
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 ||
      (!step.done && text.size() >= window.ws_col))
    return write_to(stderr, text + "\n");
  // A line that wraps could not be replaced.
  write_to(stderr, to_utf8(((step.done ? bar_text(*step.done) : "") + text).substr(0, window.ws_col - 1)), true);
}

void print_error(std::string_view message) { write_to(stderr, "warplab: " + one_line(message) + "\n"); }

}  // namespace

Console standard_streams() {
  return {print, print_error, show_progress, wants_colour(STDOUT_FILENO), print_aside, wants_colour(STDERR_FILENO)};
}

}  // namespace warplab
