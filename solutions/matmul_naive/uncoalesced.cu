// Plain: each thread computes one element, with threadIdx.x choosing the row, so accesses are not coalesced.
#include "matmul.h"

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block = warplab::block_shape(dim3(16, 16));
  const dim3 grid((m + block.x - 1) / block.x, (n + block.y - 1) / block.y);
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
