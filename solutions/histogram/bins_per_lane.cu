// Each lane has its own copy of the bins, all in one bank, so no atomic operation of a warp has a bank conflict.
// With one copy, 32 random bytes pick their banks at random, and the busiest bank sets the pace.
#include "histogram.h"

constexpr int threads = 512;
constexpr int per_block = 262144;  // enough to repay clearing and adding up 32 copies

using Bins = unsigned[256][32];

__device__ void count_word(unsigned word, Bins& bins) {
  for (int shift = 0; shift < 32; shift += 8) atomicAdd(&bins[word >> shift & 255][threadIdx.x % 32], 1);
}

__global__ void __launch_bounds__(threads) count(const std::uint8_t* __restrict__ bytes, unsigned* counts, int n) {
  __shared__ Bins bins;
  for (int i = threadIdx.x; i < 256 * 32; i += threads) bins[i / 32][i % 32] = 0;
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
  if (threadIdx.x < end % 16) atomicAdd(&bins[bytes[end - 1 - threadIdx.x]][0], 1);
  __syncthreads();
  if (threadIdx.x >= 256) return;
  unsigned total = 0;
  // Each lane starts at another copy, so these reads have no conflicts either.
  for (int copy = 0; copy < 32; ++copy) total += bins[threadIdx.x][(threadIdx.x + copy) % 32];
  atomicAdd(&counts[threadIdx.x], total);
}

void histogram(const std::uint8_t* bytes, unsigned* counts, int n) {
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(counts, 0, 256 * sizeof *counts));
  count<<<(n + per_block - 1) / per_block, threads>>>(bytes, counts, n);
}
