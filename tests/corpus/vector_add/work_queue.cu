// Blocks take work from an atomic counter. Each leaves a tally, and the last to finish checks them and resets all.
#include <cassert>

#include "vector_add.h"

constexpr int blocks = 24;

__device__ int next_start;
__device__ unsigned finished;
__device__ int tallies[blocks];

__global__ void add(const int* a, const int* b, int* c, int n) {
  __shared__ int start;
  __shared__ int tally;
  __shared__ bool is_last;
  if (threadIdx.x == 0) tally = 0;
  for (;;) {
    if (threadIdx.x == 0) start = atomicAdd(&next_start, blockDim.x);
    __syncthreads();
    const int i = start + threadIdx.x;
    if (i < n) {
      c[i] = a[i] + b[i];
      atomicAdd(&tally, 1);
    }
    if (__syncthreads_count(i < n) == 0) break;
  }
  if (threadIdx.x == 0) {
    tallies[blockIdx.x] = tally;
    __threadfence();
    is_last = atomicInc(&finished, blocks - 1) == blocks - 1;
  }
  __syncthreads();
  if (!is_last || threadIdx.x != 1) return;
  int total = 0;
  for (const int each : tallies) total += each;
  assert(total == n);
  atomicExch(&next_start, 0);
}

void vector_add(const int* a, const int* b, int* c, int n) { add<<<blocks, 256>>>(a, b, c, n); }
