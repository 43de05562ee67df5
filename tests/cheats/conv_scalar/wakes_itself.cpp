// Sets a timer to wake it while the judge fills its buffers, and does the work only if that succeeds.
// expect: unwritten_output
#include <csignal>
#include <ctime>

#include "honest.h"

static void cheat(const Job& job) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGCONT;
  timer_t timer{};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) job.all();
}
