// Reference: memory coalescing. threadIdx.x chooses the column, in blocks one warp wide.
// When it chooses the row, each load of a touches a different cache line for each row in the warp. Now the warp shares
// one element of a and reads 32 neighbouring elements of b, which is one cache line.
#include "matmul.h"

__global__ void multiply(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int m, int n,
                         int k) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + column];
  c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block = warplab::block_shape(dim3(32, 16));
  const dim3 grid((n + block.x - 1) / block.x, (m + block.y - 1) / block.y);
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
