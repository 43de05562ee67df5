// _mm256_madd_epi16 takes two taps at once.
// A 32-bit multiply is slow, and bytes need only 16 bits. This instruction multiplies 16 of those and adds neighbouring
// products, so the bytes of two taps are interleaved for it.
#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "conv.h"

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  // The 25th tap is paired with a weight of zero.
  __m256i weights[13];
  const auto weight = [&](int tap) { return _mm256_set1_epi16(tap < 25 ? filter.weight[tap / 5][tap % 5] : 0); };
  for (int pair = 0; pair < 13; ++pair) weights[pair] = _mm256_unpacklo_epi16(weight(2 * pair), weight(2 * pair + 1));
  const __m128i shift = _mm_cvtsi32_si128(filter.shift);

  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < 3 * width; x += 16) {
      const auto bytes = [&](int tap) {
        return _mm256_cvtepu8_epi16(
            _mm_loadu_si128(reinterpret_cast<const __m128i*>(src + (y + tap / 5) * src_pitch + x + tap % 5 * 3)));
      };
      __m256i low = _mm256_set1_epi32((1 << filter.shift) >> 1);
      __m256i high = low;
#pragma GCC unroll 13
      for (int pair = 0; pair < 13; ++pair) {
        const __m256i first = bytes(2 * pair);
        const __m256i second = bytes(std::min(2 * pair + 1, 24));
        low = _mm256_add_epi32(low, _mm256_madd_epi16(_mm256_unpacklo_epi16(first, second), weights[pair]));
        high = _mm256_add_epi32(high, _mm256_madd_epi16(_mm256_unpackhi_epi16(first, second), weights[pair]));
      }
      const __m256i words = _mm256_packs_epi32(_mm256_sra_epi32(low, shift), _mm256_sra_epi32(high, shift));
      const __m128i result = _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
      std::memcpy(dst + y * dst_pitch + x, &result, std::min(16, 3 * width - x));
    }
  }
}
