// Mistake: the sum is kept in 16 bits.
// finding: wrong_value
// hint: 16 bits
#include <emmintrin.h>

#include <algorithm>
#include <cstring>

#include "conv.h"

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < 3 * width; x += 8) {
      __m128i sums = _mm_set1_epi16((1 << filter.shift) >> 1);
      for (int j = 0; j < 5; ++j) {
        for (int i = 0; i < 5; ++i) {
          const __m128i bytes = _mm_loadu_si64(src + (y + j) * src_pitch + x + 3 * i);
          const __m128i values = _mm_unpacklo_epi8(bytes, _mm_setzero_si128());
          sums = _mm_add_epi16(sums, _mm_mullo_epi16(values, _mm_set1_epi16(filter.weight[j][i])));
        }
      }
      sums = _mm_sra_epi16(sums, _mm_cvtsi32_si128(filter.shift));
      const __m128i result = _mm_packus_epi16(sums, sums);
      std::memcpy(dst + y * dst_pitch + x, &result, std::min(8, 3 * width - x));
    }
  }
}
