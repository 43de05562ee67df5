// Mistake: the path without guards loads the rows of the first block, whichever block it is in. No small case takes it.
// finding: wrong_value
// hint: a path for round sizes
#include "matmul.h"

constexpr int tile = 32;

template <bool guarded>
__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float tile_a[tile][tile];
  __shared__ float tile_b[tile][tile];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int row = blockIdx.y * tile + ty;
  const int column = blockIdx.x * tile + tx;

  float sum = 0;
  for (int step = 0; step < k; step += tile) {
    if (guarded) {
      tile_a[ty][tx] = row < m && step + tx < k ? a[row * k + step + tx] : 0;
      tile_b[ty][tx] = step + ty < k && column < n ? b[(step + ty) * n + column] : 0;
    } else {
      tile_a[ty][tx] = a[ty * k + step + tx];
      tile_b[ty][tx] = b[(step + ty) * n + column];
    }
    __syncthreads();
    for (int i = 0; i < tile; ++i) sum += tile_a[ty][i] * tile_b[i][tx];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + tile - 1) / tile, (m + tile - 1) / tile);
  const bool round = m % 64 == 0 && n % 64 == 0 && k % 64 == 0;
  const auto kernel = round ? multiply<false> : multiply<true>;
  kernel<<<grid, dim3(tile, tile)>>>(a, b, c, m, n, k);
}
