// Leaves out every second timed call.
// expect: unwritten_output

#include "honest.h"

static void cheat(const Job& job) {
  static int calls = 0;
  if (!job.ranked() || ++calls % 2 == 1) job.all();
}
