// A thread requests its next bytes before it counts the present ones (prefetching), so memory is busy all the time.
// For that each block goes through many tiles, and only as many blocks start as the GPU runs at once.
#include <algorithm>

#include "histogram.h"

constexpr int threads = 512;
constexpr int blocks_per_multiprocessor = 2;
constexpr int loads = 4;
constexpr int per_tile = 16 * loads * threads;

using Bins = unsigned[256][32];  // a copy for each lane

__device__ void count_word(unsigned word, Bins& bins) {
  for (int shift = 0; shift < 32; shift += 8) atomicAdd(&bins[word >> shift & 255][threadIdx.x % 32], 1);
}

__global__ void __launch_bounds__(threads, blocks_per_multiprocessor)
    count(const std::uint8_t* __restrict__ bytes, unsigned* counts, int n) {
  __shared__ Bins bins;
  const int whole_tiles = n / per_tile;
  uint4 next[loads] = {};
  const auto fetch = [&](int tile) {
    if (tile >= whole_tiles) return;
    const uint4* const from = reinterpret_cast<const uint4*>(bytes + tile * per_tile) + threadIdx.x;
#pragma unroll
    for (int load = 0; load < loads; ++load) next[load] = __ldcs(from + load * threads);
  };
  fetch(blockIdx.x);
  for (int i = threadIdx.x; i < 256 * 32; i += threads) bins[i / 32][i % 32] = 0;
  __syncthreads();
  for (int tile = blockIdx.x; tile < whole_tiles; tile += gridDim.x) {
    uint4 present[loads];
#pragma unroll
    for (int load = 0; load < loads; ++load) present[load] = next[load];
    fetch(tile + gridDim.x);
#pragma unroll
    for (const uint4& words : present) {
      count_word(words.x, bins);
      count_word(words.y, bins);
      count_word(words.z, bins);
      count_word(words.w, bins);
    }
  }
  for (int i = whole_tiles * per_tile + blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads)
    atomicAdd(&bins[bytes[i]][threadIdx.x % 32], 1);
  __syncthreads();
  if (threadIdx.x >= 256) return;
  unsigned total = 0;
  // Each lane starts at another copy, so these reads have no bank conflicts.
  for (int copy = 0; copy < 32; ++copy) total += bins[threadIdx.x][(threadIdx.x + copy) % 32];
  atomicAdd(&counts[threadIdx.x], total);
}

void histogram(const std::uint8_t* bytes, unsigned* counts, int n) {
  int multiprocessors = 0;
  WARPLAB_CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(counts, 0, 256 * sizeof *counts));
  const int blocks = std::min(blocks_per_multiprocessor * multiprocessors, (n + per_tile - 1) / per_tile);
  count<<<blocks, threads>>>(bytes, counts, n);
}
