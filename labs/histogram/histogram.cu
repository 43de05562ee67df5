// Lab histogram. The task is in README.md; check your work with `./warplab check histogram`.
#include "histogram.h"

__global__ void count(const std::uint8_t* bytes, unsigned* counts, int n) {
  // TODO: count this thread's bytes. Other threads are changing the same counts.
}

void histogram(const std::uint8_t* bytes, unsigned* counts, int n) {
  // TODO: clear the counts, and launch enough blocks.
  count<<<1, 256>>>(bytes, counts, n);
}
