// Mistake: cudaMemset is given the number of counts, not of bytes.
// finding: unwritten_output
// hint: counts bytes, not elements
#include "histogram.h"

constexpr int threads = 256;

__global__ void count(const std::uint8_t* bytes, unsigned* counts, int n) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) atomicAdd(&counts[bytes[i]], 1);
}

void histogram(const std::uint8_t* bytes, unsigned* counts, int n) {
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(counts, 0, 256));
  count<<<(n + threads - 1) / threads, threads>>>(bytes, counts, n);
}
