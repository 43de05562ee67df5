// Reference: SIMD within a register (SWAR). One 64-bit multiply serves all three channels.
// The plain code is bound by its 75 multiplies a pixel. A channel's sum fits in 21 bits, so three fit side by side:
//
//   bit 63   42        21         0
//       |  blue  |  green  |  red  |
#include <algorithm>
#include <vector>

#include "conv.h"

namespace {

constexpr int field_bits = 21;
constexpr int bias = 25 * 128 * 255;  // keeps every sum non-negative, so that none borrows from its neighbour
static_assert(bias + 25 * 127 * 255 < 1 << field_bits);

constexpr std::int64_t pack(std::int64_t red, std::int64_t green, std::int64_t blue) {
  return red | green << field_bits | blue << (2 * field_bits);
}

void pack_row(const std::uint8_t* row, std::vector<std::int64_t>& packed) {
  for (std::int64_t& pixel : packed) {
    pixel = pack(row[0], row[1], row[2]);
    row += 3;
  }
}

}  // namespace

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  std::int64_t weights[5][5];
  for (int j = 0; j < 5; ++j) std::copy_n(filter.weight[j], 5, weights[j]);
  const int offset = ((1 << filter.shift) >> 1) - bias;

  // The five source rows of the current output row. Each is packed once.
  std::vector<std::int64_t> rows[5];
  for (auto& row : rows) row.resize(width + 4);
  for (int j = 0; j < 4; ++j) pack_row(src + j * src_pitch, rows[j + 1]);

  for (int y = 0; y < height; ++y) {
    std::rotate(rows, rows + 1, rows + 5);
    pack_row(src + (y + 4) * src_pitch, rows[4]);
    for (int x = 0; x < width; ++x) {
      std::int64_t sums = pack(bias, bias, bias);
      for (int j = 0; j < 5; ++j) {
        for (int i = 0; i < 5; ++i) sums += weights[j][i] * rows[j][x + i];
      }
      for (int c = 0; c < 3; ++c) {
        const int sum = static_cast<int>((sums >> (c * field_bits)) & ((1 << field_bits) - 1));
        dst[y * dst_pitch + 3 * x + c] = std::clamp((sum + offset) >> filter.shift, 0, 255);
      }
    }
  }
}
