// Reference: each source row is widened once, into the pairs that _mm_madd_epi16 wants.
// Tap by tap, most instructions only widen, and each byte is widened 25 times. Here a multiply-add takes two
// neighbouring taps and gives a 32-bit sum at once. With pair[x] = (row[x], row[x + 3]), a filter row is
//
//   pair[x] · (w0, w1)  +  pair[x + 6] · (w2, w3)  +  pair[x + 12] · (w4, 0)
#include <emmintrin.h>

#include <algorithm>
#include <cstring>

#include "conv.h"

namespace {

constexpr int step = 16;     // output bytes at a time
constexpr int strip = 1024;  // bytes of a row; five rows of pairs this wide stay in the L1 cache

struct PairedRow {
  alignas(16) std::uint32_t pairs[strip + step];
};

__m128i load(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }

// Makes the pairs for `length` output bytes. The loads end inside the row's 16 spare bytes.
void pair_up(const std::uint8_t* row, int length, PairedRow& out) {
  const __m128i zero = _mm_setzero_si128();
  for (int x = 0; x < length + 12; x += 8) {
    const __m128i bytes = _mm_unpacklo_epi8(_mm_loadu_si64(row + x), _mm_loadu_si64(row + x + 3));
    _mm_store_si128(reinterpret_cast<__m128i*>(out.pairs + x), _mm_unpacklo_epi8(bytes, zero));
    _mm_store_si128(reinterpret_cast<__m128i*>(out.pairs + x + 4), _mm_unpackhi_epi8(bytes, zero));
  }
}

struct Weights {
  explicit Weights(const Filter& filter)
      : rounding(_mm_set1_epi32((1 << filter.shift) >> 1)), shift(_mm_cvtsi32_si128(filter.shift)) {
    for (int j = 0; j < 5; ++j) {
      for (int i = 0; i < 5; i += 2) {
        const short second = i < 4 ? filter.weight[j][i + 1] : 0;
        pairs[j][i / 2] = _mm_unpacklo_epi16(_mm_set1_epi16(filter.weight[j][i]), _mm_set1_epi16(second));
      }
    }
  }

  __m128i pairs[5][3];
  __m128i rounding;
  __m128i shift;
};

__m128i filter_step(PairedRow* const (&rows)[5], int x, const Weights& weights) {
  __m128i sums[4] = {weights.rounding, weights.rounding, weights.rounding, weights.rounding};
  // Unrolled, this loop makes the compiler hold more products than there are registers.
#pragma GCC unroll 1
  for (int j = 0; j < 5; ++j) {
    for (int pair = 0; pair < 3; ++pair) {
      for (int part = 0; part < 4; ++part) {
        const __m128i values = load(rows[j]->pairs + x + 6 * pair + 4 * part);
        sums[part] = _mm_add_epi32(sums[part], _mm_madd_epi16(values, weights.pairs[j][pair]));
      }
    }
  }
  for (__m128i& sum : sums) sum = _mm_sra_epi32(sum, weights.shift);
  return _mm_packus_epi16(_mm_packs_epi32(sums[0], sums[1]), _mm_packs_epi32(sums[2], sums[3]));
}

}  // namespace

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const Weights weights(filter);
  PairedRow storage[5] = {};
  PairedRow* rows[5] = {storage, storage + 1, storage + 2, storage + 3, storage + 4};

  for (int left = 0; left < 3 * width; left += strip) {
    const int length = std::min(strip, 3 * width - left);
    for (int y = -4; y < height; ++y) {
      std::rotate(rows, rows + 1, rows + 5);
      pair_up(src + (y + 4) * src_pitch + left, length, *rows[4]);
      if (y < 0) continue;

      std::uint8_t* out = dst + y * dst_pitch + left;
      for (int x = 0; x < length; x += step) {
        // The hardware does not foresee a walk down a strip, so ask for the next row.
        if (y + 1 < height) {
          __builtin_prefetch(src + (y + 5) * src_pitch + left + x);
          __builtin_prefetch(out + dst_pitch + x);
        }
        const __m128i bytes = filter_step(rows, x, weights);
        if (x + step <= length) {
          _mm_storeu_si128(reinterpret_cast<__m128i*>(out + x), bytes);
        } else {
          std::memcpy(out + x, &bytes, length - x);
        }
      }
    }
  }
}
