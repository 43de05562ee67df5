// Mistake: the rows of src are taken to have no padding.
// finding: wrong_value
// hint: pitch
#include <algorithm>

#include "conv.h"

void conv5x5(const std::uint8_t* src, int /*src_pitch*/, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      for (int c = 0; c < 3; ++c) {
        int sum = (1 << filter.shift) >> 1;
        for (int j = 0; j < 5; ++j) {
          for (int i = 0; i < 5; ++i) sum += filter.weight[j][i] * src[(y + j) * 3 * (width + 4) + 3 * (x + i) + c];
        }
        dst[y * dst_pitch + 3 * x + c] = std::clamp(sum >> filter.shift, 0, 255);
      }
    }
  }
}
