// Reference: each load fetches 16 bytes (uint4). With one byte a load, too few are in flight to keep the memory busy.
#include "histogram.h"

constexpr int threads = 256;  // one for each bin
constexpr int per_block = 65536;

__device__ void count_word(unsigned word, unsigned* bins) {
  for (int shift = 0; shift < 32; shift += 8) atomicAdd(&bins[word >> shift & 255], 1);
}

__global__ void count(const std::uint8_t* __restrict__ bytes, unsigned* counts, int n) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  const int first = blockIdx.x * per_block;
  const int end = min(n, first + per_block);
#pragma unroll 4
  for (int i = first / 16 + threadIdx.x; i < end / 16; i += threads) {
    const uint4 words = reinterpret_cast<const uint4*>(bytes)[i];
    count_word(words.x, bins);
    count_word(words.y, bins);
    count_word(words.z, bins);
    count_word(words.w, bins);
  }
  if (threadIdx.x < end % 16) atomicAdd(&bins[bytes[end - 1 - threadIdx.x]], 1);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

void histogram(const std::uint8_t* bytes, unsigned* counts, int n) {
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(counts, 0, 256 * sizeof *counts));
  count<<<(n + per_block - 1) / per_block, threads>>>(bytes, counts, n);
}
