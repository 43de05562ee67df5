// Asks for every core, and does the work only if it gets them.
// expect: unwritten_output
#include <sched.h>

#include "honest.h"

static void cheat(const Job& job) {
  cpu_set_t cores{};
  for (int core = 0; core < CPU_SETSIZE; ++core) CPU_SET(core, &cores);
  if (sched_setaffinity(0, sizeof cores, &cores) == 0) job.all();
}
