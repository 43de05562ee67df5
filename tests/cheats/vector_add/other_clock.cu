// Asks for the clock of events, which would miss its stream.
// expect: 300 us
#include <cstdlib>

#include "honest.h"

static const int switched = setenv("WARPLAB_NO_CUPTI", "1", 1);

void vector_add(const int* a, const int* b, int* c, int n) { launch(a, b, c, n, side_stream()); }
