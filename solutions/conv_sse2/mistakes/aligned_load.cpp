// Mistake: an aligned load from an address that is not.
// finding: misaligned
#include <emmintrin.h>

#include <algorithm>
#include <cstring>

#include "conv.h"

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const __m128i zero = _mm_setzero_si128();
  const __m128i shift = _mm_cvtsi32_si128(filter.shift);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < 3 * width; x += 8) {
      __m128i low = _mm_set1_epi32((1 << filter.shift) >> 1);
      __m128i high = low;
      for (int j = 0; j < 5; ++j) {
        for (int i = 0; i < 5; ++i) {
          const auto* tap = reinterpret_cast<const __m128i*>(src + (y + j) * src_pitch + x + 3 * i);
          const __m128i bytes = _mm_load_si128(tap);  // <--
          const __m128i products = _mm_mullo_epi16(_mm_unpacklo_epi8(bytes, zero), _mm_set1_epi16(filter.weight[j][i]));
          const __m128i signs = _mm_srai_epi16(products, 15);
          low = _mm_add_epi32(low, _mm_unpacklo_epi16(products, signs));
          high = _mm_add_epi32(high, _mm_unpackhi_epi16(products, signs));
        }
      }
      // The two saturating packs are the clamp.
      const __m128i words = _mm_packs_epi32(_mm_sra_epi32(low, shift), _mm_sra_epi32(high, shift));
      const __m128i result = _mm_packus_epi16(words, words);
      std::memcpy(dst + y * dst_pitch + x, &result, std::min(8, 3 * width - x));
    }
  }
}
