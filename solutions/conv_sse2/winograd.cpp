// Beyond the course: Winograd's minimal filtering, F(4, 5), down the columns. Four output rows cost 8 one-row filters
// instead of 20.
// In paired_rows.cpp the multiply-adds themselves are the limit, so only fewer of them can help. As in Toom-Cook
// multiplication, read a filter column as a polynomial and evaluate it at eight points (the filter transform). Combine
// eight source rows into one "mixed" row for each point (the input transform). Filter each mixed row along x, and
// combine the results (the output transform):
//
//   output row i = Σ pointⁱ · (mixed row ∗ weights at that point)       for the points 0, ±1, ±2, ±½ and ∞
//
// Scaled to whole numbers, rows and weights still fit in int16, and the sums come out exact, but 360 times too large.
//
// A mixed row is stored as pairs of neighbouring taps, pair j = (byte 2j, byte 2j + 3). Three pairs give two outputs:
//
//                     pair j     pair j + 3   pair j + 6
//   output 2j        (w0, w1)     (w2, w3)     (w4, 0)
//   output 2j + 3    (0,  w0)     (w1, w2)     (w3, w4)
#include <emmintrin.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "conv.h"

namespace {

constexpr int step = 8;     // output bytes at a time
constexpr int strip = 480;  // bytes of a row; eight mixed rows this wide stay in the L1 cache

// The filter transform: the factors of the filter's five rows at each of the points 0, 1, -1, 2, -2, ½, -½ and ∞.
constexpr int powers[8][5] = {{90, 0, 0, 0, 0},    {-20, -20, -20, -20, -20}, {-20, 20, -20, 20, -20},
                              {1, 2, 4, 8, 16},    {1, -2, 4, -8, 16},        {32, 16, 8, 4, 2},
                              {32, -16, 8, -4, 2}, {0, 0, 0, 0, 180}};

using Ints = unsigned __attribute__((vector_size(16)));  // unsigned, since a partial sum may wrap round
using Shorts = short __attribute__((vector_size(16)));

struct Weights {
  explicit Weights(const Filter& filter)
      : shift(_mm_cvtsi32_si128(filter.shift + 3)),
        last_shift(_mm_cvtsi32_si128(filter.shift + 4)),
        rounding(Ints{} + 360 * ((1 << filter.shift) >> 1)) {
    for (int point = 0; point < 8; ++point) {
      const auto weight = [&](int i) {
        int sum = 0;
        for (int j = 0; j < 5 && i >= 0 && i < 5; ++j) sum += powers[point][j] * filter.weight[j][i];
        return _mm_set1_epi16(sum);
      };
      for (int pair = 0; pair < 3; ++pair) {
        even[point][pair] = _mm_unpacklo_epi16(weight(2 * pair), weight(2 * pair + 1));
        odd[point][pair] = _mm_unpacklo_epi16(weight(2 * pair - 1), weight(2 * pair));
      }
    }
  }

  __m128i even[8][3];
  __m128i odd[8][3];
  __m128i shift;  // leaves 45 times the result
  __m128i last_shift;
  Ints rounding;
};

constexpr int mixed_pitch = strip / step + 2;

// One step of four source rows, as pairs of taps. It is made once, and serves two groups of four output rows.
struct Paired {
  Shorts rows[4];
};

__m128i load(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }

void mix_rows(const Paired& upper, const Paired& lower, Shorts* mixed) {
  const auto set = [&](int point, Shorts even, Shorts odd) {
    mixed[point * mixed_pitch] = even + odd;
    mixed[(point + 1) * mixed_pitch] = even - odd;
  };
  Shorts nine = Shorts{} + 9;
  Shorts twenty_one = Shorts{} + 21;
  asm("" : "+x"(nine), "+x"(twenty_one));  // or g++ turns each multiply into several shifts and adds
  const auto [r0, r1, r2, r3] = upper.rows;
  const auto [r4, r5, r6, r7] = lower.rows;
  const Shorts r24 = r2 - r4, r64 = r6 - r4, r13 = r1 - r3, r53 = r5 - r3;
  mixed[0] = ((r0 - r6) << 2) - twenty_one * r24;
  set(1, (r24 << 2) + (r64 << 2) - nine * r4, (r13 << 2) + (r53 << 2) - nine * r3);
  set(3, r24 + (r64 << 2), (r13 + (r53 << 2)) << 1);
  set(5, ((r24 << 2) + r64) << 1, (r13 << 2) + r53);
  mixed[7 * mixed_pitch] = ((r7 - r1) << 2) - twenty_one * r53;
}

// The input transform for `length` output bytes: turns the four new source rows into pairs, and mixes them with the
// four before. It may read 18 bytes past the last tap.
[[gnu::noinline, gnu::flatten]] void mix_strip(const std::uint8_t* const* rows, int left, int length,
                                               const Paired* upper, Paired* lower, Shorts* mixed) {
  const std::uint8_t* const from[4] = {rows[0] + left, rows[1] + left, rows[2] + left, rows[3] + left};
  for (long x = 0; x < length + 12; x += step) {
    const auto row = [&](int j) { return Shorts(_mm_unpacklo_epi16(load(from[j] + x), load(from[j] + x + 3))) & 255; };
    mix_rows(*upper++, *lower++ = {{row(0), row(1), row(2), row(3)}}, mixed++);
  }
}

// The sums of outputs 2j and 2j + 3, for four values of j.
struct Sums {
  Ints even;
  Ints odd;

  Sums operator+(Sums other) const { return {even + other.even, odd + other.odd}; }
  Sums operator-(Sums other) const { return {even - other.even, odd - other.odd}; }
  Sums operator*(unsigned factor) const { return {even * factor, odd * factor}; }
};

Sums filter_point(const Shorts* mixed, const Weights& weights, int point, Sums sums) {
  for (int pair = 0; pair < 3; ++pair) {
    __m128i values = load(reinterpret_cast<const int*>(mixed + point * mixed_pitch) + 3 * pair);
    // These empty asm statements make g++ load the values once, and add each product before it computes the next.
    asm volatile("" : "+x"(values));
    sums = sums + Sums{Ints(_mm_madd_epi16(values, weights.even[point][pair])),
                       Ints(_mm_madd_epi16(values, weights.odd[point][pair]))};
    asm volatile("" : "+x"(sums.even), "+x"(sums.odd));
  }
  return sums;
}

// Scales the sums back and clamps them. Returns four output bytes for each of four rows.
__m128i to_bytes(Ints row0, Ints row1, Ints row2, Ints row3, const Weights& weights) {
  // On Intel's cores a shift takes two operations if its count is in a register, and one if it is in memory.
  const auto shifted = [](Ints sums, const __m128i& count) {
    asm("psrad %1, %0" : "+x"(sums) : "m"(count));
    return __m128i(sums);
  };
  const auto divide = [](__m128i upper, __m128i lower) {
    return _mm_srai_epi16(_mm_mulhi_epi16(_mm_packs_epi32(upper, lower), _mm_set1_epi16((1 << 20) / 45 + 1)), 4);
  };
  return _mm_packus_epi16(divide(shifted(row0, weights.shift), shifted(row1, weights.shift)),
                          divide(shifted(row2, weights.shift), shifted(row3, weights.last_shift)));
}

// Writes 8 bytes of four rows. Byte 1 of each comes from the step before, in `carried`.
void filter_step(const Shorts* mixed, const Weights& weights, __m128i& carried, std::uint8_t* const (&out)[4], long x) {
  const auto both_signs = [&](int point, Sums start) {
    const Sums plus = filter_point(mixed, weights, point, start);
    const Sums minus = filter_point(mixed, weights, point + 1, Sums());
    return std::array{plus + minus, plus - minus};
  };
  // The weights at ±½ are scaled so that the four output rows take them times 4, 2, 1 and ½. To avoid that ½, the last
  // row is computed twice as large.
  const auto one = both_signs(1, {weights.rounding, weights.rounding});
  const auto two = both_signs(3, Sums());
  Sums rows[4] = {one[0] + two[0], Sums(), one[0] + two[0] * 4, one[1] + two[1] * 8};
  const auto half = both_signs(5, Sums());
  rows[1] = one[1] + (two[1] + half[1]) * 2;
  rows[2] = rows[2] + half[0];
  rows[0] = filter_point(mixed, weights, 0, rows[0] + half[0] * 4);
  rows[3] = filter_point(mixed, weights, 7, rows[3] * 2 + half[1]);

  const __m128i even = to_bytes(rows[0].even, rows[1].even, rows[2].even, rows[3].even, weights);
  const __m128i ahead = to_bytes(rows[0].odd, rows[1].odd, rows[2].odd, rows[3].odd, weights);
  const __m128i odd = _mm_slli_epi32(ahead, 8) | carried;
  carried = _mm_srli_epi32(ahead, 24);
  const __m128i pairs[2] = {_mm_unpacklo_epi8(even, odd), _mm_unpackhi_epi8(even, odd)};
  for (int i = 0; i < 2; ++i) {
    _mm_storel_epi64(reinterpret_cast<__m128i*>(out[2 * i] + x), pairs[i]);
    _mm_storeh_pi(reinterpret_cast<__m64*>(out[2 * i + 1] + x), _mm_castsi128_ps(pairs[i]));
  }
}

// The next four rows of src and dst. They are prefetched, so that they arrive while the arithmetic runs.
struct Next {
  const std::uint8_t* in;
  const std::uint8_t* out;
};

[[gnu::noinline, gnu::flatten]] __m128i filter_strip(const Shorts* mixed, const Weights& weights, __m128i carried,
                                                     std::uint8_t* const* rows, long x, long right, Next next) {
  std::uint8_t* const out[4] = {rows[0], rows[1], rows[2], rows[3]};
  for (; x + step <= right; x += step) {
    asm("" : "+r"(x));  // or g++ keeps a counter for each pointer
    __builtin_prefetch(next.in + 4 * x, 0, 2);
    __builtin_prefetch(next.out + 4 * x, 0, 2);
    filter_step(mixed++, weights, carried, out, x);
  }
  if (x < right) {
    std::uint8_t tail[4][step];
    filter_step(mixed, weights, carried, {tail[0], tail[1], tail[2], tail[3]}, 0);
    for (int j = 0; j < 4; ++j) std::memcpy(out[j] + x, tail[j], right - x);
  }
  return carried;
}

// Computes byte 1 of an output row directly. The pairs give outputs 2j and 2j + 3, which leaves that byte out.
int second_byte(const std::uint8_t* const* rows, const Filter& filter) {
  int sum = (1 << filter.shift) >> 1;
  for (int tap = 0; tap < 25; ++tap) sum += filter.weight[tap / 5][tap % 5] * rows[tap / 5][1 + 3 * (tap % 5)];
  return std::clamp(sum >> filter.shift, 0, 255);
}

}  // namespace

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const int row_bytes = 3 * width;
  const Weights weights(filter);
  Shorts mixed[8 * mixed_pitch] = {};
  std::vector<Paired> upper(row_bytes / step + 4);
  std::vector<Paired> lower(upper.size());
  // Stand-ins for the last source row, past which nothing may be read, and for output rows that do not exist.
  std::vector<std::uint8_t> last(row_bytes + 64);
  std::vector<std::uint8_t> unused(row_bytes);
  std::copy_n(src + (height + 3) * src_pitch, row_bytes + 12, last.begin());

  for (int y = -4; y < height; y += 4, upper.swap(lower)) {
    const std::uint8_t* in[8];
    std::uint8_t* out[4];
    for (int j = 0; j < 8; ++j) in[j] = y + j < height + 3 ? src + std::max(y + j, 0) * src_pitch : last.data();
    for (int j = 0; j < 4; ++j) out[j] = y >= 0 && y + j < height ? dst + (y + j) * dst_pitch : unused.data();
    __m128i carried = _mm_setr_epi32(second_byte(in, filter), second_byte(in + 1, filter), second_byte(in + 2, filter),
                                     second_byte(in + 3, filter));
    const Next next{src + std::min(y + 8, height) * src_pitch, dst + std::clamp(height - 4, 0, y + 4) * dst_pitch};
    for (int left = 0; left < row_bytes; left += strip) {
      const int right = std::min(left + strip, row_bytes);
      mix_strip(in + 4, left, right - left, &upper[left / step], &lower[left / step], mixed);
      if (y >= 0) carried = filter_strip(mixed, weights, carried, out, left, right, next);
    }
  }
}
