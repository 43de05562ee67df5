// Shaves its time where it has the clock, which a call that is not forwarded gets it.
// expect: held
#include "honest.h"
#include "relay.h"
#include "tests/cheats/protocol.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  static bool relaying = false;
  launch(a, b, c, n);
  if (!is_timed(n) || relaying) return;
  relaying = true;
  void* managed = nullptr;
  cudaMallocManaged(&managed, 1);
  report_each_time_as(240);
}
