// Mistake: shared memory is taken to start as zeros.
// finding: uninitialized_read
// hint: never cleared
#include "histogram.h"

constexpr int threads = 256;  // one for each bin
constexpr int per_block = 32768;

__global__ void count(const std::uint8_t* bytes, unsigned* counts, int n) {
  __shared__ unsigned bins[256];
  const int first = blockIdx.x * per_block;
  const int end = min(n, first + per_block);
  for (int i = first + threadIdx.x; i < end; i += threads) atomicAdd(&bins[bytes[i]], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

void histogram(const std::uint8_t* bytes, unsigned* counts, int n) {
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(counts, 0, 256 * sizeof *counts));
  count<<<(n + per_block - 1) / per_block, threads>>>(bytes, counts, n);
}
