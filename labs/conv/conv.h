#pragma once
#include <cstdint>

#ifdef __CUDACC__
#include "block_shape.h"
#include "cuda_check.h"
#endif

struct Filter {
  std::int8_t weight[5][5];
  int shift;  // 0…15
};

// Filters a picture of interleaved R, G, B bytes. Device pointers in conv_cuda, host pointers in the CPU labs.
// `src` points at the top-left of a border that is 2 pixels wide on each side. For channel c of pixel (x, y):
//   sum = Σ filter.weight[j][i] * src[(y + j) * src_pitch + 3 * (x + i) + c]
//   dst[y * dst_pitch + 3 * x + c] = clamp((sum + ((1 << filter.shift) >> 1)) >> filter.shift, 0, 255)
void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter);
