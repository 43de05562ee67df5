// Mistake: each thread adds the whole vector.
// finding: race
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];  // <--
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const int blocks = (n + 255) / 256;
  add<<<blocks, 256>>>(a, b, c, n);
}
