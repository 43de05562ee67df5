// The float tile's rows are padded to avoid bank conflicts: a warp's reads fall in 32 different banks.
// A warp covers two rows of 16 pixels, and reads every third float of each. With rows 60 floats apart, the two rows use
// some of the same banks. That is a two-way bank conflict, and every read takes two wavefronts. At 80 apart, the second
// row uses exactly the banks that the first leaves free.
#include "conv.h"

constexpr int tile = 16;
constexpr int span = tile + 4;
constexpr int row_length = 80;
static_assert(row_length >= 3 * span && row_length % 32 == 3 * tile % 32);

struct FloatFilter {
  float weight[5][5];
  int shift;
};

__global__ void convolve(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width,
                         int height, FloatFilter filter) {
  __shared__ float values[span][row_length];
  const int left = blockIdx.x * tile;
  const int top = blockIdx.y * tile;
  for (int at = threadIdx.y * tile + threadIdx.x; at < span * 3 * span; at += tile * tile) {
    const int row = at / (3 * span);
    const int byte = at % (3 * span);
    if (top + row < height + 4 && 3 * left + byte < 3 * (width + 4)) {
      values[row][byte] = src[(top + row) * src_pitch + 3 * left + byte];
    }
  }
  __syncthreads();

  const int x = left + threadIdx.x;
  const int y = top + threadIdx.y;
  if (x >= width || y >= height) return;
  for (int c = 0; c < 3; ++c) {
    float sum = 0;
    for (int j = 0; j < 5; ++j) {
      for (int i = 0; i < 5; ++i) sum += filter.weight[j][i] * values[threadIdx.y + j][3 * (threadIdx.x + i) + c];
    }
    const int rounded = static_cast<int>(sum) + ((1 << filter.shift) >> 1);
    dst[y * dst_pitch + 3 * x + c] = min(max(rounded >> filter.shift, 0), 255);
  }
}

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  FloatFilter converted{{}, filter.shift};
  for (int j = 0; j < 5; ++j) {
    for (int i = 0; i < 5; ++i) converted.weight[j][i] = filter.weight[j][i];
  }
  const dim3 grid((width + tile - 1) / tile, (height + tile - 1) / tile);
  convolve<<<grid, dim3(tile, tile)>>>(src, src_pitch, dst, dst_pitch, width, height, converted);
}
