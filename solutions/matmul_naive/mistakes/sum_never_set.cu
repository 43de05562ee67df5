// Mistake: the sum does not start at zero. On a GPU its register often happens to.
// finding: uninitialized_read
#include "matmul.h"

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;
  float sum;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];  // <--
  c[row * n + column] = sum;                                              // <--
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block(32, 8);
  const dim3 grid((n + block.x - 1) / block.x, (m + block.y - 1) / block.y);
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
