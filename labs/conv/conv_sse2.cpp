// Lab conv_sse2. The task is in README.md; check your work with `./warplab check conv_sse2`.
#include <emmintrin.h>

#include "conv.h"

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  // TODO: compute several bytes of a row at once with SSE2. A row is 3 * width bytes, and the next tap of any byte
  // lies 3 bytes on, so the channels need no separating. Sums need 32 bits: look at _mm_madd_epi16.
  // TODO: finish the bytes that do not fill a vector, without writing past the row.
}
