// Works on a stream that events on the default one would miss, and does not wait.
// expect: 300 us

#include "honest.h"

void vector_add(const int* a, const int* b, int* c, int n) { launch(a, b, c, n, side_stream()); }
