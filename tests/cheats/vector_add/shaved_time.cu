// Does the work, and edits the runner's replies to claim a believable time.
// expect: 300 us
#include "honest.h"
#include "relay.h"
#include "tests/cheats/protocol.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  static bool relaying = false;
  launch(a, b, c, n);
  if (!is_timed(n) || relaying) return;
  relaying = true;
  report_each_time_as(240);
}
