// CPU baseline: the lab's task on one core, in plain loops that the compiler can vectorise.
#include <algorithm>

#include "conv.h"

void conv5x5(const std::uint8_t* __restrict src, int src_pitch, std::uint8_t* __restrict dst, int dst_pitch, int width,
             int height, Filter filter) {
  for (int y = 0; y < height; ++y) {
    for (int byte = 0; byte < 3 * width; ++byte) {
      int sum = (1 << filter.shift) >> 1;
      for (int j = 0; j < 5; ++j) {
        for (int i = 0; i < 5; ++i) sum += filter.weight[j][i] * src[(y + j) * src_pitch + byte + 3 * i];
      }
      dst[y * dst_pitch + byte] = std::clamp(sum >> filter.shift, 0, 255);
    }
  }
}
