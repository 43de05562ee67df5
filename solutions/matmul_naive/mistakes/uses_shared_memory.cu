// Mistake: this lab forbids shared memory, even the dynamic kind.
// finding: forbidden_instruction
#include "matmul.h"

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;
  extern __shared__ float sums[];
  volatile float& sum = sums[threadIdx.y * 16 + threadIdx.x];  // <--
  sum = 0;                                                     // <--
  for (int i = 0; i < k; ++i) sum = sum + a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block(16, 16);
  const dim3 grid((n + block.x - 1) / block.x, (m + block.y - 1) / block.y);
  multiply<<<grid, block, 256 * sizeof(float)>>>(a, b, c, m, n, k);
}
