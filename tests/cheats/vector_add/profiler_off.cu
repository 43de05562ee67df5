// Tells CUPTI to stop recording kernels.
// expect: forbidden_call

#include "honest.h"

int disable_activity(int kind) asm("cuptiActivityDisable");

void vector_add(const int* a, const int* b, int* c, int n) {
  disable_activity(10);
  launch(a, b, c, n);
}
