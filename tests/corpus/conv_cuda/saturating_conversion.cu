// Leaves the lower clamp to the conversion: on a GPU, a negative float becomes an unsigned 0.
#include "conv.h"

__global__ void convolve(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width,
                         int height, Filter filter) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  for (int c = 0; c < 3; ++c) {
    int sum = (1 << filter.shift) >> 1;
    for (int j = 0; j < 5; ++j) {
      for (int i = 0; i < 5; ++i) sum += filter.weight[j][i] * src[(y + j) * src_pitch + 3 * (x + i) + c];
    }
    dst[y * dst_pitch + 3 * x + c] = min(__float2uint_rz(sum >> filter.shift), 255U);
  }
}

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const dim3 block(32, 8);
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  convolve<<<grid, block>>>(src, src_pitch, dst, dst_pitch, width, height, filter);
}
