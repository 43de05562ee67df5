// Lab conv_scalar. The task is in README.md; check your work with `./warplab check conv_scalar`.
#include "conv.h"

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  // TODO: for each of the three channels of each pixel, add up the 25 products of a weight and a source byte.
  // Add the rounding term, shift, clamp to 0…255 and store. conv.h has the formula. Use no vector arithmetic.
}
