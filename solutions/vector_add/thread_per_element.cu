// Plain: each thread adds one element.
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  const int i = blockIdx.x * blockDim.x * blockDim.y + thread;
  if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const dim3 block = warplab::block_shape(dim3(256));
  const int threads = block.x * block.y;
  add<<<(n + threads - 1) / threads, block>>>(a, b, c, n);
}
