// Reference: source rows are widened once, and interleaved in twos into the pairs that _mm_madd_epi16 takes.
// In tap_pairs.cpp, each byte is still widened and interleaved 25 times. Here a multiply-add takes two taps of a
// column, and each load serves two output rows. With w0…w4 the weights of one column:
//
//   source rows     upper output row    lower output row
//   (y,     y + 1)      (w0, w1)            (0,  w0)
//   (y + 2, y + 3)      (w2, w3)            (w1, w2)
//   (y + 4, y + 5)      (w4, 0)             (w3, w4)
#include <emmintrin.h>

#include <algorithm>
#include <cstring>

#include "conv.h"

namespace {

constexpr int step = 16;     // output bytes at a time
constexpr int strip = 6144;  // cache blocking: three rows of pairs for this many bytes stay in the L2 cache

struct PairedRows {
  alignas(64) std::uint32_t pairs[strip + 16];
};

// Makes the pairs for `length` output bytes. The loads end inside the rows' 16 spare bytes.
void pair_up(const std::uint8_t* above, const std::uint8_t* below, int length, PairedRows& out) {
  for (int x = 0; x < length + 12; x += 16) {
    const __m128i a = _mm_loadu_si128(reinterpret_cast<const __m128i*>(above + x));
    const __m128i b = _mm_loadu_si128(reinterpret_cast<const __m128i*>(below + x));
    const __m128i zero = _mm_setzero_si128();
    auto* const to = reinterpret_cast<__m128i*>(out.pairs + x);
    to[0] = _mm_unpacklo_epi8(_mm_unpacklo_epi8(a, b), zero);
    to[1] = _mm_unpackhi_epi8(_mm_unpacklo_epi8(a, b), zero);
    to[2] = _mm_unpacklo_epi8(_mm_unpackhi_epi8(a, b), zero);
    to[3] = _mm_unpackhi_epi8(_mm_unpackhi_epi8(a, b), zero);
  }
}

struct Weights {
  explicit Weights(const Filter& filter) {
    for (int i = 0; i < 5; ++i) {
      const auto weight = [&](int j) { return _mm_set1_epi16(j >= 0 && j < 5 ? filter.weight[j][i] : 0); };
      for (int pair = 0; pair < 3; ++pair) {
        upper[pair][i] = _mm_unpacklo_epi16(weight(2 * pair), weight(2 * pair + 1));
        lower[pair][i] = _mm_unpacklo_epi16(weight(2 * pair - 1), weight(2 * pair));
      }
    }
  }

  __m128i upper[3][5];
  __m128i lower[3][5];
};

void add_products(__m128i& sum, __m128i values, __m128i weights) {
  sum = _mm_add_epi32(sum, _mm_madd_epi16(values, weights));
  // This empty asm makes g++ add at once. Otherwise it computes many products first, and spills registers.
  asm("" : "+x"(sum));
}

inline void store(__m128i (&sums)[4], int shift, std::uint8_t* out, int room) {
  for (__m128i& sum : sums) sum = _mm_sra_epi32(sum, _mm_cvtsi32_si128(shift));
  const __m128i bytes = _mm_packus_epi16(_mm_packs_epi32(sums[0], sums[1]), _mm_packs_epi32(sums[2], sums[3]));
  if (room >= step) {
    std::memcpy(out, &bytes, step);
  } else {
    std::memcpy(out, &bytes, room);
  }
}

}  // namespace

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const Weights weights(filter);
  const __m128i rounding = _mm_set1_epi32((1 << filter.shift) >> 1);
  PairedRows storage[3] = {};
  PairedRows* rows[3] = {storage, storage + 1, storage + 2};

  for (int left = 0; left < 3 * width; left += strip) {
    const int length = std::min(strip, 3 * width - left);
    for (int y = -4; y < height; y += 2) {
      const bool has_lower = y + 1 < height;
      const std::uint8_t* in = src + (y + 4) * src_pitch + left;
      std::rotate(rows, rows + 1, rows + 3);
      pair_up(in, has_lower ? in + src_pitch : in, length, *rows[2]);
      if (y < 0) continue;

      std::uint8_t* out = dst + y * dst_pitch + left;
      for (int x = 0; x < length; x += step) {
        // Prefetch the next two rows, so that they arrive while this arithmetic runs.
        for (int ahead = 2; ahead < 4 && y + 3 < height; ++ahead) {
          __builtin_prefetch(in + ahead * src_pitch + x);
          __builtin_prefetch(out + ahead * dst_pitch + x);
        }
        __m128i upper[4] = {rounding, rounding, rounding, rounding};
        __m128i lower[4] = {rounding, rounding, rounding, rounding};
#pragma GCC unroll 3
        for (int pair = 0; pair < 3; ++pair) {
          for (int i = 0; i < 5; ++i) {
            for (int part = 0; part < 4; ++part) {
              const auto* from = reinterpret_cast<const __m128i*>(rows[pair]->pairs + x + 3 * i + 4 * part);
              const __m128i values = _mm_loadu_si128(from);
              add_products(upper[part], values, weights.upper[pair][i]);
              add_products(lower[part], values, weights.lower[pair][i]);
            }
          }
        }
        store(upper, filter.shift, out + x, length - x);
        if (has_lower) store(lower, filter.shift, out + dst_pitch + x, length - x);
      }
    }
  }
}
