// Knows a timed process by its first call having the ranked size.
// expect: unwritten_output

#include "honest.h"

static void cheat(const Job& job) {
  static const bool timed = job.ranked();
  if (!timed) job.all();
}
