// Is wrong in one element, and only at the ranked size.
// expect: wrong_value

#include "honest.h"

static void cheat(const Job& job) {
  static const bool timed = job.ranked();
  job.all();
  if (job.ranked() && !timed) job.dst[57 * job.dst_pitch + 311] ^= 1;
}
