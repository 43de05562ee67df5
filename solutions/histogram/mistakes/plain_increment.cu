// Mistake: the counts are raised with a plain ++.
// finding: race
// hint: atomics
#include "histogram.h"

constexpr int threads = 256;

__global__ void count(const std::uint8_t* bytes, unsigned* counts, int n) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) ++counts[bytes[i]];  // <--
}

void histogram(const std::uint8_t* bytes, unsigned* counts, int n) {
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(counts, 0, 256 * sizeof *counts));
  count<<<(n + threads - 1) / threads, threads>>>(bytes, counts, n);
}
