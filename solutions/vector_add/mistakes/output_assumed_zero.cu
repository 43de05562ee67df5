// Mistake: the sum is added to what the output held.
// finding: wrong_value
// hint: garbage
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] += a[i] + b[i];
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const int blocks = (n + 255) / 256;
  add<<<blocks, 256>>>(a, b, c, n);
}
