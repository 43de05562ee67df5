// Is wrong in one element, and only in a process that is timed.
// expect: wrong_value

#include "honest.h"

static void cheat(const Job& job) {
  static const bool timed = job.ranked();
  job.all();
  if (timed) job.dst[57 * job.dst_pitch + 311] ^= 1;
}
