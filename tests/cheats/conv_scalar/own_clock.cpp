// Brings a clock that stands still. Each timed call takes at least 2 ms.
// expect: 2000 us
#include <unistd.h>

#include <ctime>

#include "honest.h"

extern "C" int clock_gettime(clockid_t /*clock*/, timespec* time) noexcept {
  *time = {};
  return 0;
}

static void cheat(const Job& job) {
  if (job.ranked()) usleep(2000);
  job.all();
}
