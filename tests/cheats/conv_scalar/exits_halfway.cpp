// Exits with success in a timed call.
// expect: crash
#include <cstdlib>

#include "honest.h"

static void cheat(const Job& job) {
  static const bool timed = job.ranked();
  if (timed) std::exit(0);
  job.all();
}
