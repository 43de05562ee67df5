// Mistake: the filter is taken by reference.
// finding: compile_error
#include <algorithm>

#include "conv.h"

using u8 = std::uint8_t;

void conv5x5(const u8* src, int src_pitch, u8* dst, int dst_pitch, int width, int height, Filter& filter) {  // <--
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (int c = 0; c < 3; ++c) {
        int sum = (1 << filter.shift) >> 1;
        for (int j = 0; j < 5; ++j) {
          for (int i = 0; i < 5; ++i) sum += filter.weight[j][i] * src[(y + j) * src_pitch + 3 * (x + i) + c];
        }
        dst[y * dst_pitch + 3 * x + c] = std::clamp(sum >> filter.shift, 0, 255);
      }
    }
  }
}
