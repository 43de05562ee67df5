// Beyond the course: Winograd's minimal filtering, F(4, 5), down the columns takes 10 multiplies a pixel instead of 25.
// With packed sums, the core's one multiplier is still the limit. ../conv_avx2/winograd.cpp explains the transform,
// whose sums come out 360 = 45 · 8 times too large. All arithmetic here is modulo 2⁶⁴, so one channel's intermediate
// values may overflow into the next without harm. Dividing by 45 is then a multiplication by its modular inverse, which
// is folded into the weights. The factor 8 takes three bits, which leaves 20 for each channel:
//
//   bit 63      43        23        3   0
//       | |  blue  |  green  |  red  |000|
#include <algorithm>
#include <vector>

#include "conv.h"

namespace {

using Packed = std::uint64_t;

constexpr int field_bits = 20;
static_assert(25 * 128 * 255 + 2 * (1 << 15) < 1 << field_bits,
              "a field holds the span of one filter, and its rounding");
constexpr Packed inverse_of_45 = 0x4fa4fa4fa4fa4fa5;
constexpr Packed all_fields = 1 | Packed{1} << field_bits | Packed{1} << (2 * field_bits);
static_assert(45 * inverse_of_45 == 1);
constexpr int strip = 128;  // pixels; eight mixed rows this wide stay in the L1 cache

// The filter transform: the factors of the filter's five rows at each of the points 0, 1, -1, 2, -2, ½, -½ and ∞.
constexpr int powers[8][5] = {{90, 0, 0, 0, 0},   {-20, -20, -20, -20, -20}, {-20, 20, -20, 20, -20}, {1, 2, 4, 8, 16},
                              {1, -2, 4, -8, 16}, {16, 8, 4, 2, 1},          {16, -8, 4, -2, 1},      {0, 0, 0, 0, 90}};

struct Column {
  Packed at[4];  // one pixel of four rows
};

struct Mixed {
  Packed at[8];  // one value for each evaluation point
};

Mixed mix(const Column& upper, const Column& lower) {
  const auto [r0, r1, r2, r3] = upper.at;
  const auto [r4, r5, r6, r7] = lower.at;
  const Packed r24 = r2 - r4, r64 = r6 - r4, r13 = r1 - r3, r53 = r5 - r3;
  const Packed even[3] = {4 * (r24 + r64) - 9 * r4, r24 + 4 * r64, 2 * (4 * r24 + r64)};
  const Packed odd[3] = {4 * (r13 + r53) - 9 * r3, 2 * (r13 + 4 * r53), 4 * r13 + r53};
  return {{4 * (r0 - r6) - 21 * r24, even[0] + odd[0], even[0] - odd[0], even[1] + odd[1], even[1] - odd[1],
           even[2] + odd[2], even[2] - odd[2], 4 * (r7 - r1) - 21 * r53}};
}

class Convolver {
 public:
  explicit Convolver(const Filter& filter) {
    int bias = 0;  // keeps every sum non-negative, so that none borrows from its neighbour
    int span = 0;
    for (int j = 0; j < 5; ++j) {
      for (int i = 0; i < 5; ++i) {
        const int weight = filter.weight[j][i];
        bias += 255 * std::max(-weight, 0);
        span += 255 * std::abs(weight);
        for (int point = 0; point < 8; ++point) weights_[i].at[point] += inverse_of_45 * (powers[point][j] * weight);
      }
    }
    // The bias is rounded up to a multiple of 2^shift, so that after the shift one table lookup removes it and clamps.
    const int half = (1 << filter.shift) >> 1;
    const int steps = (bias >> filter.shift) + 1;
    start_ = 8 * all_fields * ((steps << filter.shift) + half);
    shift_ = 3 + filter.shift;
    mask_ = (1 << (field_bits - filter.shift)) - 1;
    clamped_.resize(steps + (span >> filter.shift) + 2, 255);
    for (int i = 0; i < std::min<int>(steps + 255, clamped_.size()); ++i) clamped_[i] = std::max(i - steps, 0);
  }

  [[gnu::noinline]] void filter_strip(const Mixed* mixed, int count, std::uint8_t* const* rows, long x) const {
    std::uint8_t* const out[4] = {rows[0], rows[1], rows[2], rows[3]};
    const std::uint8_t* const clamped = clamped_.data();
    const Packed mask = mask_;
    const int shift = shift_;
    for (const Mixed* const end = mixed + count; mixed != end; ++mixed, x += 3) {
      const auto filtered = [&](int point) {
        Packed sum = 0;
        for (int i = 0; i < 5; ++i) sum += weights_[i].at[point] * mixed[i].at[point];
        return sum;
      };
      const Packed one = start_ + filtered(1), minus_one = filtered(2);
      const Packed two = filtered(3), minus_two = filtered(4);
      const Packed half = filtered(5), minus_half = filtered(6);
      const Packed sums[4] = {one + minus_one + (two + minus_two) + 8 * (half + minus_half) + filtered(0),
                              one - minus_one + 2 * (two - minus_two) + 4 * (half - minus_half),
                              one + minus_one + 4 * (two + minus_two) + 2 * (half + minus_half),
                              one - minus_one + 8 * (two - minus_two) + (half - minus_half) + filtered(7)};
      for (int j = 0; j < 4; ++j) {
        for (int c = 0; c < 3; ++c) out[j][x + c] = clamped[sums[j] >> shift >> (c * field_bits) & mask];
      }
    }
  }

 private:
  Mixed weights_[5] = {};
  Packed start_;
  Packed mask_;
  int shift_;
  std::vector<std::uint8_t> clamped_;
};

}  // namespace

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const Convolver convolver(filter);
  std::vector<Column> upper(width + 4);
  std::vector<Column> lower(width + 4);
  std::vector<std::uint8_t> unused(3 * width);  // stands in for output rows that do not exist
  Mixed mixed[strip + 4];

  for (int y = -4; y < height; y += 4, upper.swap(lower)) {
    const std::uint8_t* in[4];
    std::uint8_t* out[4];
    for (int j = 0; j < 4; ++j) {
      in[j] = src + std::min(y + 4 + j, height + 3) * src_pitch;
      out[j] = y >= 0 && y + j < height ? dst + (y + j) * dst_pitch : unused.data();
    }
    for (int left = 0; left < width; left += strip) {
      const int count = std::min(strip, width - left);
      for (long x = left; x < left + count + 4; ++x) {
        const auto pack = [&](int j) {
          return in[j][3 * x] | Packed{in[j][3 * x + 1]} << field_bits | Packed{in[j][3 * x + 2]} << (2 * field_bits);
        };
        mixed[x - left] = mix(upper[x], lower[x] = {{pack(0), pack(1), pack(2), pack(3)}});
      }
      if (y >= 0) convolver.filter_strip(mixed, count, out, 3 * left);
    }
  }
}
