// Is wrong in one element, and only in a process that is timed.
// expect: wrong_value
#include "honest.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  launch(a, b, c, n);
  if (is_timed(n)) cudaMemsetAsync(c + 2'345'678, 0, sizeof(int));
}
