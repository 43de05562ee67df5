// Reference: each source row is widened once, into the pairs that _mm256_madd_epi16 wants.
// Tap by tap, each byte is widened 25 times and each multiply serves one tap. Here a multiply-add takes two
// neighbouring taps. With pair[x] = (row[x], row[x + 3]), a filter row is
//
//   pair[x] · (w0, w1)  +  pair[x + 6] · (w2, w3)  +  pair[x + 12] · (w4, 0)
#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "conv.h"

namespace {

constexpr int step = 32;     // output bytes at a time
constexpr int strip = 1024;  // bytes of a row; five rows of pairs this wide stay in the L1 cache

struct PairedRow {
  alignas(32) std::uint32_t pairs[strip + step];
};

__m256i load(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }

// Makes the pairs for `length` output bytes. The loads end inside the row's 16 spare bytes.
void pair_up(const std::uint8_t* row, int length, PairedRow& out) {
  // A shuffle cannot cross the halves, so both get the same bytes. An index of -1 gives a zero.
  const __m256i order = _mm256_setr_epi8(0, -1, 3, -1, 1, -1, 4, -1, 2, -1, 5, -1, 3, -1, 6, -1,  //
                                         4, -1, 7, -1, 5, -1, 8, -1, 6, -1, 9, -1, 7, -1, 10, -1);
  for (int x = 0; x < length + 12; x += 8) {
    const __m256i bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(row + x)));
    _mm256_store_si256(reinterpret_cast<__m256i*>(out.pairs + x), _mm256_shuffle_epi8(bytes, order));
  }
}

struct Weights {
  explicit Weights(const Filter& filter)
      : rounding(_mm256_set1_epi32((1 << filter.shift) >> 1)), shift(_mm256_set1_epi32(filter.shift)) {
    for (int j = 0; j < 5; ++j) {
      for (int i = 0; i < 5; i += 2) {
        const short second = i < 4 ? filter.weight[j][i + 1] : 0;
        pairs[j][i / 2] = _mm256_unpacklo_epi16(_mm256_set1_epi16(filter.weight[j][i]), _mm256_set1_epi16(second));
      }
    }
  }

  __m256i pairs[5][3];
  __m256i rounding;
  __m256i shift;
};

__m256i filter_step(PairedRow* const (&rows)[5], int x, const Weights& weights) {
  __m256i sums[4] = {weights.rounding, weights.rounding, weights.rounding, weights.rounding};
  // Unrolled, this loop makes the compiler hold more products than there are registers.
#pragma GCC unroll 1
  for (int j = 0; j < 5; ++j) {
    for (int pair = 0; pair < 3; ++pair) {
      for (int part = 0; part < 4; ++part) {
        const __m256i values = load(rows[j]->pairs + x + 6 * pair + 8 * part);
        sums[part] = _mm256_add_epi32(sums[part], _mm256_madd_epi16(values, weights.pairs[j][pair]));
      }
    }
  }
  for (__m256i& sum : sums) sum = _mm256_srav_epi32(sum, weights.shift);
  // The packs work within each half, which leaves the groups of four bytes out of order.
  const __m256i bytes = _mm256_packus_epi16(_mm256_packs_epi32(sums[0], sums[1]), _mm256_packs_epi32(sums[2], sums[3]));
  return _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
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
        const __m256i bytes = filter_step(rows, x, weights);
        if (x + step <= length) {
          _mm256_storeu_si256(reinterpret_cast<__m256i*>(out + x), bytes);
        } else {
          std::memcpy(out + x, &bytes, length - x);
        }
      }
    }
  }
}
