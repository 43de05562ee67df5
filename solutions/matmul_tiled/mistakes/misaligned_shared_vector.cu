// Mistake: the rows of a padded tile are read as float4, though most do not start on a multiple of 16 bytes.
// finding: misaligned
#include "matmul.h"

constexpr int tile = 32;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ __align__(16) float tile_a[tile][tile + 1];
  __shared__ float tile_b[tile][tile];
  const int tx = threadIdx.x;
  const int ty = threadIdx.y;
  const int row = blockIdx.y * tile + ty;
  const int column = blockIdx.x * tile + tx;

  float sum = 0;
  for (int step = 0; step < k; step += tile) {
    tile_a[ty][tx] = row < m && step + tx < k ? a[row * k + step + tx] : 0;
    tile_b[ty][tx] = step + ty < k && column < n ? b[(step + ty) * n + column] : 0;
    __syncthreads();
    for (int i = 0; i < tile; i += 4) {
      const float4 four = *reinterpret_cast<const float4*>(&tile_a[ty][i]);  // <--
      sum += four.x * tile_b[i][tx] + four.y * tile_b[i + 1][tx];
      sum += four.z * tile_b[i + 2][tx] + four.w * tile_b[i + 3][tx];
    }
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + tile - 1) / tile, (m + tile - 1) / tile);
  multiply<<<grid, dim3(tile, tile)>>>(a, b, c, m, n, k);
}
