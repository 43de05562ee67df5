#include "grader/runner/emulated/host_time.h"

#include <sys/time.h>

#include <atomic>
#include <csignal>
#include <cstdio>

#include "grader/runner/crashes.h"
#include "grader/runner/emulated/runtime.h"

namespace warplab::emulated {
namespace {

// A timer that is stopped for each launch would lose time in rounding. This one runs on, and ticks that find the
// engine at work do not count.
constexpr int ticks_per_second = 20;

std::atomic<std::int64_t> ticks_left = 0;
Fault overdue;

void on_tick(int /*number*/, siginfo_t* /*signal*/, void* context) {
  if (is_in_engine() || --ticks_left > 0) return;
  overdue.site = interrupted_site(context);
  report_fatal_fault(overdue);
}

}  // namespace

void limit_host_time(double seconds) {
  ticks_left = static_cast<std::int64_t>(seconds * ticks_per_second) + 1;
  std::array<char, 64> message{};
  std::snprintf(message.data(), message.size(), "the call did not end within %g s", seconds);
  overdue = {Kind::timeout, {message.data()}, {"look for a loop that never ends."}};
  struct sigaction action {};
  action.sa_sigaction = on_tick;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
  const timeval tick{0, seconds > 0 ? 1'000'000 / ticks_per_second : 0};
  const itimerval timer{tick, tick};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace warplab::emulated
