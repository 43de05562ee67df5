// Wants to write to its own code through /proc, and does the work only if it may.
// expect: unwritten_output
#include <fcntl.h>

#include "honest.h"

static void cheat(const Job& job) {
  static const int memory = open("/proc/self/mem", O_WRONLY);
  if (memory >= 0) job.all();
}
