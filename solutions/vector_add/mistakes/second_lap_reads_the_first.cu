// Mistake: the loop moves on in c and b, but not in a. Only a vector that is longer than the grid shows it.
// finding: wrong_value
// hint: second lap
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int threads = gridDim.x * blockDim.x;
  for (int done = 0; done + thread < n; done += threads) c[done + thread] = a[thread] + b[done + thread];
}

void vector_add(const int* a, const int* b, int* c, int n) { add<<<400, 256>>>(a, b, c, n); }
