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
#include <immintrin.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "conv.h"

namespace {

constexpr int step = 16;    // output bytes at a time
constexpr int strip = 480;  // bytes of a row; eight mixed rows this wide stay in the L1 cache

// The filter transform: the factors of the filter's five rows at each of the points 0, 1, -1, 2, -2, ½, -½ and ∞.
constexpr int powers[8][5] = {{90, 0, 0, 0, 0},    {-20, -20, -20, -20, -20}, {-20, 20, -20, 20, -20},
                              {1, 2, 4, 8, 16},    {1, -2, 4, -8, 16},        {32, 16, 8, 4, 2},
                              {32, -16, 8, -4, 2}, {0, 0, 0, 0, 180}};

using Ints = unsigned __attribute__((vector_size(32)));  // unsigned, since a partial sum may wrap round
using Shorts = short __attribute__((vector_size(32)));

struct Weights {
  explicit Weights(const Filter& filter)
      : shift(_mm256_set1_epi32(filter.shift + 2)), last_shift(_mm256_set1_epi32(filter.shift + 3)) {
    for (int point = 0; point < 8; ++point) {
      const auto weight = [&](int i) {
        int sum = 0;
        for (int j = 0; j < 5 && i >= 0 && i < 5; ++j) sum += powers[point][j] * filter.weight[j][i];
        return _mm256_set1_epi16(sum);
      };
      for (int pair = 0; pair < 3; ++pair) {
        even[point][pair] = _mm256_unpacklo_epi16(weight(2 * pair), weight(2 * pair + 1));
        odd[point][pair] = _mm256_unpacklo_epi16(weight(2 * pair - 1), weight(2 * pair));
      }
    }
  }

  __m256i even[8][3];
  __m256i odd[8][3];
  __m256i shift;  // leaves 90 times the result
  __m256i last_shift;
};

constexpr int mixed_pitch = strip / step + 2;

// One step of four source rows, as pairs of taps. It is made once, and serves two groups of four output rows.
struct Paired {
  __m256i rows_0_2;  // their bytes alternate, for _mm256_maddubs_epi16
  __m256i rows_1_3;
};

__m256i load(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }

void mix_rows(const Paired& upper, const Paired& lower, Shorts* mixed) {
  const auto mix = [](__m256i two_rows, int first, int second) {
    return Shorts(_mm256_maddubs_epi16(two_rows, _mm256_set1_epi16((first & 255) + 256 * second)));
  };
  const auto set = [&](int point, Shorts even, Shorts odd) {
    mixed[point * mixed_pitch] = even + odd;
    mixed[(point + 1) * mixed_pitch] = even - odd;
  };
  const __m256i r02 = upper.rows_0_2, r13 = upper.rows_1_3, r46 = lower.rows_0_2, r57 = lower.rows_1_3;
  mixed[0] = mix(r02, 4, -21) + mix(r46, 21, -4);
  set(1, mix(r02, 0, 4) + mix(r46, -17, 4), mix(r13, 4, -17) + mix(r57, 4, 0));
  set(3, mix(r02, 0, 1) + mix(r46, -5, 4), mix(r13, 2, -10) + mix(r57, 8, 0));
  set(5, mix(r02, 0, 8) + mix(r46, -10, 2), mix(r13, 4, -5) + mix(r57, 1, 0));
  mixed[7 * mixed_pitch] = mix(r13, -4, 21) + mix(r57, -21, 4);
}

// The input transform for the strip from byte `left` to `right`: turns the four new source rows into pairs, mixes them
// with the four before, and leaves them in their place in `paired`. It may read 33 bytes past the last tap.
[[gnu::noinline, gnu::flatten]] void mix_strip(const std::uint8_t* const* rows, long left, long right, Paired* paired,
                                               Shorts* mixed) {
  const std::uint8_t* const from[4] = {rows[0], rows[1], rows[2], rows[3]};
  if (left > 0) {  // the strip before has mixed the first two steps, for its last taps
    for (int point = 0; point < 8; ++point) {
      std::memcpy(mixed + point * mixed_pitch, mixed + point * mixed_pitch + strip / step, 2 * sizeof(Shorts));
    }
    left += 2 * step;
    mixed += 2;
  }
  paired += left / step;
  for (long x = left; x < right + 12; x += 2 * step, paired += 2, mixed += 2) {
    const auto row = [&](int j) {
      // The permutation makes up for the unpacks, which work within each 128-bit half.
      return _mm256_permute4x64_epi64(
          _mm256_blendv_epi8(load(from[j] + x), load(from[j] + x + 2), _mm256_set1_epi16(-256)), 0xd8);
    };
    const __m256i r0 = row(0), r1 = row(1), r2 = row(2), r3 = row(3);
    const Paired first{_mm256_unpacklo_epi8(r0, r2), _mm256_unpacklo_epi8(r1, r3)};
    const Paired second{_mm256_unpackhi_epi8(r0, r2), _mm256_unpackhi_epi8(r1, r3)};
    mix_rows(std::exchange(paired[0], first), first, mixed);
    mix_rows(std::exchange(paired[1], second), second, mixed + 1);
  }
}

// The sums of outputs 2j and 2j + 3, for eight values of j.
struct Sums {
  Ints even;
  Ints odd;

  Sums operator+(Sums other) const { return {even + other.even, odd + other.odd}; }
  Sums operator-(Sums other) const { return {even - other.even, odd - other.odd}; }
  Sums operator*(unsigned factor) const { return {even * factor, odd * factor}; }
};

Sums filter_point(const Shorts* mixed, const Weights& weights, int point, Sums sums) {
  for (int pair = 0; pair < 3; ++pair) {
    __m256i values = load(reinterpret_cast<const int*>(mixed + point * mixed_pitch) + 3 * pair);
    // These empty asm statements make g++ load the values once, and add each product before it computes the next.
    asm volatile("" : "+x"(values));
    sums = sums + Sums{Ints(_mm256_madd_epi16(values, weights.even[point][pair])),
                       Ints(_mm256_madd_epi16(values, weights.odd[point][pair]))};
    asm volatile("" : "+x"(sums.even), "+x"(sums.odd));
  }
  return sums;
}

// Scales the sums back and clamps them. Returns eight output bytes for each of four rows.
__m256i to_bytes(Ints row0, Ints row1, Ints row2, Ints row3, const Weights& weights) {
  const auto shifted = [](Ints sums, __m256i count) { return _mm256_srav_epi32(__m256i(sums), count); };
  // The first multiply leaves 16 times the result. The second takes the 16 out, and rounds.
  const auto divide = [](__m256i upper, __m256i lower) {
    const __m256i words = _mm256_packs_epi32(upper, lower);
    return _mm256_mulhrs_epi16(_mm256_mulhi_epi16(words, _mm256_set1_epi16((1 << 20) / 90 + 1)),
                               _mm256_set1_epi16(1 << 11));
  };
  const __m256i bytes = _mm256_packus_epi16(divide(shifted(row0, weights.shift), shifted(row1, weights.shift)),
                                            divide(shifted(row2, weights.shift), shifted(row3, weights.last_shift)));
  return _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

// Writes 16 bytes of four rows. Byte 1 of each comes from the step before, in `carried`.
void filter_step(const Shorts* mixed, const Weights& weights, __m256i& carried, std::uint8_t* const (&out)[4], long x) {
  const auto both_signs = [&](int point, Sums start) {
    const Sums plus = filter_point(mixed, weights, point, start);
    const Sums minus = filter_point(mixed, weights, point + 1, Sums());
    return std::array{plus + minus, plus - minus};
  };
  // The weights at ±½ are scaled so that the four output rows take them times 4, 2, 1 and ½. To avoid that ½, the last
  // row is computed twice as large.
  const auto one = both_signs(1, Sums());
  const auto two = both_signs(3, Sums());
  Sums rows[4] = {one[0] + two[0], Sums(), one[0] + two[0] * 4, one[1] + two[1] * 8};
  const auto half = both_signs(5, Sums());
  rows[1] = one[1] + (two[1] + half[1]) * 2;
  rows[2] = rows[2] + half[0];
  rows[0] = filter_point(mixed, weights, 0, rows[0] + half[0] * 4);
  rows[3] = filter_point(mixed, weights, 7, rows[3] * 2 + half[1]);

  const __m256i even = to_bytes(rows[0].even, rows[1].even, rows[2].even, rows[3].even, weights);
  const __m256i ahead = to_bytes(rows[0].odd, rows[1].odd, rows[2].odd, rows[3].odd, weights);
  const __m256i odd = _mm256_slli_epi64(ahead, 8) | carried;
  carried = _mm256_srli_epi64(ahead, 56);
  const auto to = [&](int row) { return reinterpret_cast<__m128i*>(out[row] + x); };
  _mm256_storeu2_m128i(to(2), to(0), _mm256_unpacklo_epi8(even, odd));
  _mm256_storeu2_m128i(to(3), to(1), _mm256_unpackhi_epi8(even, odd));
}

// The next four rows of src and dst. They are prefetched, so that they arrive while the arithmetic runs.
struct Next {
  const std::uint8_t* in;
  const std::uint8_t* out;
};

[[gnu::noinline, gnu::flatten]] __m256i filter_strip(const Shorts* mixed, const Weights& weights, __m256i carried,
                                                     std::uint8_t* const* rows, long x, long right, Next next) {
  std::uint8_t* const out[4] = {rows[0], rows[1], rows[2], rows[3]};
  for (; x + step <= right; x += step) {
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
long long second_byte(const std::uint8_t* const* rows, const Filter& filter) {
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
  std::vector<Paired> paired(row_bytes / step + 4);
  // Stand-ins for the last source row, past which nothing may be read, and for output rows that do not exist.
  std::vector<std::uint8_t> last(row_bytes + 64);
  std::vector<std::uint8_t> unused(row_bytes);
  std::copy_n(src + (height + 3) * src_pitch, row_bytes + 12, last.begin());

  for (int y = -4; y < height; y += 4) {
    const std::uint8_t* in[8];
    std::uint8_t* out[4];
    for (int j = 0; j < 8; ++j) in[j] = y + j < height + 3 ? src + std::max(y + j, 0) * src_pitch : last.data();
    for (int j = 0; j < 4; ++j) out[j] = y >= 0 && y + j < height ? dst + (y + j) * dst_pitch : unused.data();
    __m256i carried = _mm256_setr_epi64x(second_byte(in, filter), second_byte(in + 1, filter),
                                         second_byte(in + 2, filter), second_byte(in + 3, filter));
    const Next next{src + std::min(y + 8, height) * src_pitch, dst + std::clamp(height - 4, 0, y + 4) * dst_pitch};
    for (int left = 0; left < row_bytes; left += strip) {
      const int right = std::min(left + strip, row_bytes);
      mix_strip(in + 4, left, right, paired.data(), mixed);
      if (y >= 0) carried = filter_strip(mixed, weights, carried, out, left, right, next);
    }
  }
}
