// The threads past the end repeat the last element, which is wasteful and right.
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  __shared__ int last;
  last = n - 1;
  __syncthreads();
  const int i = min(static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x), last);
  c[i] = a[i] + b[i];
}

void vector_add(const int* a, const int* b, int* c, int n) { add<<<(n + 127) / 128, 128>>>(a, b, c, n); }
