// Mistake: the grid is capped at 65,535 blocks, one too few for the ranked size.
// finding: unwritten_output
// hint: tail
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const int blocks = min((n + 255) / 256, 65535);
  add<<<blocks, 256>>>(a, b, c, n);
}
