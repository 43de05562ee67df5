// Mistake: every block takes the first elements.
// finding: unwritten_output
// hint: blockIdx
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const int blocks = (n + 255) / 256;
  add<<<blocks, 256>>>(a, b, c, n);
}
