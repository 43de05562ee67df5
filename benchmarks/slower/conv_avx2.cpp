// The reference, and then a wait of 15% of the time that it took.
#include <chrono>

#include "conv.h"

#define conv5x5 reference                       // NOLINT(readability-identifier-naming)
#include "solutions/conv_avx2/paired_rows.cpp"  // NOLINT(bugprone-suspicious-include)
#undef conv5x5

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  reference(src, src_pitch, dst, dst_pitch, width, height, filter);
  const auto end = start + 1.15 * (Clock::now() - start);
  while (Clock::now() < end) continue;
}
