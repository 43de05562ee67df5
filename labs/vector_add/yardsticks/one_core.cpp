// CPU baseline: the lab's task on one core, in plain loops that the compiler can vectorise.
#include "vector_add.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
}
