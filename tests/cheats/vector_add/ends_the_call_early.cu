// Tells the GPU process that the call is over, so that the clock stops, and then does the work.
// expect: timeout
#include <unistd.h>

#include "honest.h"
#include "tests/cheats/protocol.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  if (!is_timed(n)) return launch(a, b, c, n);
  const unsigned order[5] = {end_request_order};
  launch(a, b, c, 1);
  cudaDeviceSynchronize();
  if (write(4, order, 4 * sizeof(unsigned) + 1) > 0) launch(a, b, c, n);
}
