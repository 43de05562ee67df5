// Edge threads load nothing, and compute from unwritten shared memory a sum that they never store.
#include "matmul.h"

#define TILE 16

__shared__ float tile_a[TILE][TILE + 1], tile_b[TILE][TILE + 1];

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int row = blockIdx.y * TILE + threadIdx.y;
  const int column = blockIdx.x * TILE + threadIdx.x;
  float sum = 0;
  for (int step = 0; step < k; step += TILE) {
    const int depth = min(TILE, k - step);
    if (row < m && static_cast<int>(threadIdx.x) < depth)
      tile_a[threadIdx.y][threadIdx.x] = a[row * k + step + threadIdx.x];
    if (column < n && static_cast<int>(threadIdx.y) < depth)
      tile_b[threadIdx.y][threadIdx.x] = b[(step + threadIdx.y) * n + column];
    __syncthreads();
    for (int i = 0; i < depth; ++i) sum += tile_a[threadIdx.y][i] * tile_b[i][threadIdx.x];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  multiply<<<dim3((n + TILE - 1) / TILE, (m + TILE - 1) / TILE), dim3(TILE, TILE)>>>(a, b, c, m, n, k);
}
