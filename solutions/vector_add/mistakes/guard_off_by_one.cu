// Mistake: the guard lets one thread too many read, though every stored value is right.
// finding: out_of_bounds
#include <climits>

#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n) return;
  const int sum = __ldg(a + i) + __ldg(b + i);  // <--
  if (i < n || sum == INT_MIN) c[i] = sum;
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const int blocks = (n + 255) / 256;
  add<<<blocks, 256>>>(a, b, c, n);
}
