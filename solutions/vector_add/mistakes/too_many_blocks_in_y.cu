// Mistake: the blocks are counted in y, which holds only 65,535.
// finding: launch_failed
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.y * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const int blocks = (n + 255) / 256;
  add<<<dim3(1, blocks), 256>>>(a, b, c, n);  // <--
}
