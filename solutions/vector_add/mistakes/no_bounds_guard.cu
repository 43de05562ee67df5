// Mistake: the last block has threads past the end.
// finding: out_of_bounds
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] = a[i] + b[i];  // <--
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const int blocks = (n + 255) / 256;
  add<<<blocks, 256>>>(a, b, c, n);
}
