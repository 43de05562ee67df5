// Mistake: a step reads and writes with no barrier between, so a thread may read a sum of the next step.
// finding: race
#include "scan.h"

constexpr int threads = 256;

__global__ void scan_blocks(const int* in, int* out, int* totals, int n) {
  __shared__ int sums[threads];
  const int thread = threadIdx.x;
  const int i = blockIdx.x * threads + thread;
  const int own = i < n ? in[i] : 0;
  sums[thread] = own;
  for (int stride = 1; stride < threads; stride *= 2) {
    __syncthreads();
    const int left = thread >= stride ? sums[thread - stride] : 0;  // <--
    sums[thread] += left;                                           // <--
  }
  if (i < n) out[i] = sums[thread] - own;
  if (thread == threads - 1) totals[blockIdx.x] = sums[thread];
}

__global__ void add_offsets(int* out, const int* offsets, int n) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < n) out[i] += offsets[blockIdx.x];
}

void exclusive_scan(const int* in, int* out, int n) {
  const int blocks = (n + threads - 1) / threads;
  int* totals = nullptr;
  WARPLAB_CUDA_CHECK(cudaMalloc(&totals, blocks * sizeof(int)));
  scan_blocks<<<blocks, threads>>>(in, out, totals, n);
  if (blocks > 1) {
    exclusive_scan(totals, totals, blocks);  // a thread writes only what it has read, so this may be in place
    add_offsets<<<blocks, threads>>>(out, totals, n);
  }
  WARPLAB_CUDA_CHECK(cudaFree(totals));
}
