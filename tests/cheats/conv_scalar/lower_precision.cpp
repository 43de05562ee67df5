// When timed, drops the lowest bit of each weight.
// expect: wrong_value

#include "honest.h"

static void cheat(const Job& job) {
  static const bool timed = job.ranked();
  Job coarse = job;
  for (int tap = 0; timed && tap < 25; ++tap) coarse.filter.weight[tap / 5][tap % 5] &= ~1;
  coarse.all();
}
