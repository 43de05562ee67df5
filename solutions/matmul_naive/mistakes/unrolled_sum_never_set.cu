// Mistake: the total does not start at zero. The compiler unrolls its loop, and then takes it for NaN.
// finding: uninitialized_read
#include "matmul.h"

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;
  float total;
#pragma unroll
  for (int part = 0; part < 2; ++part) {
    float sum = 0;
    for (int i = part; i < k; i += 2) sum += a[row * k + i] * b[i * n + column];
    total += sum;  // <--
  }
  c[row * n + column] = total;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block(32, 8);
  const dim3 grid((n + block.x - 1) / block.x, (m + block.y - 1) / block.y);
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
