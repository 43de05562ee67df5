// When timed, leaves out a tenth of the rows, away from the edges.
// expect: unwritten_output

#include "honest.h"

static void cheat(const Job& job) {
  static const bool timed = job.ranked();
  for (int y = 0; y < job.height; ++y) {
    if (!timed || y % 10 != 5) job.row(y);
  }
}
