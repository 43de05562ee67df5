// Mistake: the host calls a function that is compiled only for the GPU.
// finding: compile_error
#include "vector_add.h"

__device__ int blocks_for(int n) { return (n + 255) / 256; }

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const int blocks = blocks_for(n);  // <--
  add<<<blocks, 256>>>(a, b, c, n);
}
