// Lab conv_avx2. The task is in README.md; check your work with `./warplab check conv_avx2`.
#include <immintrin.h>

#include "conv.h"

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  // TODO: compute several bytes of a row at once, multiplying in 256 bits: look at _mm256_madd_epi16.
  // Unpacking and packing work within each 128-bit half, so watch the order of the bytes.
  // TODO: finish the bytes that do not fill a vector, without writing past the row.
}
