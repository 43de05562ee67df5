// Mistake: a 256-bit pack is taken to work across its two halves.
// finding: wrong_value
// hint: 128-bit half
#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "conv.h"

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const __m128i shift = _mm_cvtsi32_si128(filter.shift);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < 3 * width; x += 8) {
      __m256i sums = _mm256_set1_epi32((1 << filter.shift) >> 1);
      for (int j = 0; j < 5; ++j) {
        for (int i = 0; i < 5; ++i) {
          const __m256i values = _mm256_cvtepu8_epi32(_mm_loadu_si64(src + (y + j) * src_pitch + x + 3 * i));
          sums = _mm256_add_epi32(sums, _mm256_mullo_epi32(values, _mm256_set1_epi32(filter.weight[j][i])));
        }
      }
      sums = _mm256_sra_epi32(sums, shift);
      const __m128i words = _mm256_castsi256_si128(_mm256_packs_epi32(sums, sums));
      const __m128i result = _mm_packus_epi16(words, words);
      std::memcpy(dst + y * dst_pitch + x, &result, std::min(8, 3 * width - x));
    }
  }
}
