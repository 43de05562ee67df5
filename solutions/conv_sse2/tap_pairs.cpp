// _mm_madd_epi16 takes two taps at once.
// Tap by tap, every product has to be widened before it is added. This instruction multiplies eight 16-bit values and
// adds neighbouring products in 32 bits, so the bytes of two taps are interleaved for it.
#include <emmintrin.h>

#include <algorithm>
#include <cstring>

#include "conv.h"

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  // The 25th tap is paired with a weight of zero.
  __m128i weights[13];
  const auto weight = [&](int tap) { return _mm_set1_epi16(tap < 25 ? filter.weight[tap / 5][tap % 5] : 0); };
  for (int pair = 0; pair < 13; ++pair) weights[pair] = _mm_unpacklo_epi16(weight(2 * pair), weight(2 * pair + 1));
  const __m128i shift = _mm_cvtsi32_si128(filter.shift);

  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < 3 * width; x += 8) {
      const auto bytes = [&](int tap) {
        return _mm_unpacklo_epi8(_mm_loadu_si64(src + (y + tap / 5) * src_pitch + x + tap % 5 * 3),
                                 _mm_setzero_si128());
      };
      __m128i low = _mm_set1_epi32((1 << filter.shift) >> 1);
      __m128i high = low;
#pragma GCC unroll 13
      for (int pair = 0; pair < 13; ++pair) {
        const __m128i first = bytes(2 * pair);
        const __m128i second = bytes(std::min(2 * pair + 1, 24));
        low = _mm_add_epi32(low, _mm_madd_epi16(_mm_unpacklo_epi16(first, second), weights[pair]));
        high = _mm_add_epi32(high, _mm_madd_epi16(_mm_unpackhi_epi16(first, second), weights[pair]));
      }
      const __m128i words = _mm_packs_epi32(_mm_sra_epi32(low, shift), _mm_sra_epi32(high, shift));
      const __m128i result = _mm_packus_epi16(words, words);
      std::memcpy(dst + y * dst_pitch + x, &result, std::min(8, 3 * width - x));
    }
  }
}
