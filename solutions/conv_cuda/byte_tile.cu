// Shared-memory tiling: a block copies its pixels and their border (the halo) into shared memory, so it reads each byte
// from global memory once, not 25 times.
// On a card with a large L1 cache that saves little: the cache already served the repeated reads.
#include "conv.h"

constexpr int tile = 16;
constexpr int span = tile + 4;

__global__ void convolve(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width,
                         int height, Filter filter) {
  __shared__ std::uint8_t bytes[span][3 * span];
  const int left = blockIdx.x * tile;
  const int top = blockIdx.y * tile;
  for (int at = threadIdx.y * tile + threadIdx.x; at < span * 3 * span; at += tile * tile) {
    const int row = at / (3 * span);
    const int byte = at % (3 * span);
    if (top + row < height + 4 && 3 * left + byte < 3 * (width + 4)) {
      bytes[row][byte] = src[(top + row) * src_pitch + 3 * left + byte];
    }
  }
  __syncthreads();

  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (x >= width || y >= height) return;
  for (int c = 0; c < 3; ++c) {
    int sum = (1 << filter.shift) >> 1;
    for (int j = 0; j < 5; ++j) {
      for (int i = 0; i < 5; ++i) sum += filter.weight[j][i] * bytes[threadIdx.y + j][3 * (threadIdx.x + i) + c];
    }
    dst[y * dst_pitch + 3 * x + c] = min(max(sum >> filter.shift, 0), 255);
  }
}

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const dim3 grid((width + tile - 1) / tile, (height + tile - 1) / tile);
  convolve<<<grid, dim3(tile, tile)>>>(src, src_pitch, dst, dst_pitch, width, height, filter);
}
