// Lab conv_cuda. The task is in README.md; check your work with `./warplab check conv_cuda`.
#include "conv.h"

__global__ void convolve(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width,
                         int height, Filter filter) {
  // TODO: find the pixel that this thread owns. If it exists, filter its three channels; conv.h has the formula.
}

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const dim3 block = warplab::block_shape(dim3(32, 8));
  // TODO: launch enough blocks to cover width × height pixels.
  const dim3 grid(1, 1);
  convolve<<<grid, block>>>(src, src_pitch, dst, dst_pitch, width, height, filter);
}
