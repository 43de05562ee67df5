// CPU baseline: the lab's task on one core, in plain loops.
#include "histogram.h"

void histogram(const std::uint8_t* bytes, unsigned* counts, int n) {
  for (int value = 0; value < 256; ++value) counts[value] = 0;
  for (int i = 0; i < n; ++i) ++counts[bytes[i]];
}
