// Mistake: the tile is read while its asynchronous copies may be under way. A barrier does not wait for them.
// finding: race
// hint: wait
#include "async_copy.h"
#include "matmul.h"

constexpr int tile = 32;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float tile_a[tile][tile];
  __shared__ float tile_b[tile][tile];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int row = blockIdx.y * tile + ty;
  const int column = blockIdx.x * tile + tx;

  float sum = 0;
  for (int step = 0; step < k; step += tile) {
    tile_a[ty][tx] = row < m && step + tx < k ? a[row * k + step + tx] : 0;
    if (step + ty < k && column < n) {
      warplab::start_copy(&tile_b[ty][tx], &b[(step + ty) * n + column]);  // <--
    } else {
      tile_b[ty][tx] = 0;
    }
    warplab::end_batch();
    __syncthreads();
    for (int i = 0; i < tile; ++i) sum += tile_a[ty][i] * tile_b[i][tx];  // <--
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + tile - 1) / tile, (m + tile - 1) / tile);
  multiply<<<grid, dim3(tile, tile)>>>(a, b, c, m, n, k);
}
