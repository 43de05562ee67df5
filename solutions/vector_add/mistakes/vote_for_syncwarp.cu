// Mistake: neighbouring lanes trade values through shared memory with a vote between, which orders no memory.
// finding: race
// hint: __syncwarp
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  __shared__ int of_a[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int neighbour = i ^ 1;
  of_a[threadIdx.x ^ 1] = neighbour < n ? a[neighbour] : 0;  // <--
  if (!__any_sync(0xffffffff, i < n)) return;
  if (i < n) c[i] = of_a[threadIdx.x] + b[i];  // <--
}

void vector_add(const int* a, const int* b, int* c, int n) { add<<<(n + 255) / 256, 256>>>(a, b, c, n); }
