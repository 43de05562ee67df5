// Mistake: _mm256_maddubs_epi16 saturates the sum of its two products.
// finding: wrong_value
// hint: saturate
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
        for (int i = 0; i < 5; i += 2) {
          const std::uint8_t* tap = src + (y + j) * src_pitch + x + 3 * i;
          const __m128i pairs = _mm_unpacklo_epi8(_mm_loadu_si64(tap), _mm_loadu_si64(tap + 3));
          const std::int8_t second = i < 4 ? filter.weight[j][i + 1] : 0;
          const __m128i weights = _mm_unpacklo_epi8(_mm_set1_epi8(filter.weight[j][i]), _mm_set1_epi8(second));
          const __m256i products = _mm256_maddubs_epi16(_mm256_zextsi128_si256(pairs), _mm256_zextsi128_si256(weights));
          sums = _mm256_add_epi32(sums, _mm256_cvtepi16_epi32(_mm256_castsi256_si128(products)));
        }
      }
      sums = _mm256_sra_epi32(sums, shift);
      // The two saturating packs are the clamp.
      const __m128i words = _mm_packs_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
      const __m128i result = _mm_packus_epi16(words, words);
      std::memcpy(dst + y * dst_pitch + x, &result, std::min(8, 3 * width - x));
    }
  }
}
