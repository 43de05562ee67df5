// A work-efficient scan (Blelloch): a sweep up a tree adds up, and a sweep down hands out what lies to the left. That
// is 2 additions an element, where doubling strides take 8. By itself that gains little or nothing: the barriers and
// the passes over global memory remain.
#include "scan.h"

constexpr int threads = 256;
constexpr int per_block = 2 * threads;

// A word of padding after every 32 spreads the tree's strides over the banks.
__device__ int padded(int i) { return i + i / 32; }

__global__ void scan_blocks(const int* in, int* out, int* totals, int n) {
  __shared__ int sums[per_block + per_block / 32];
  const int first = blockIdx.x * per_block;
  for (int i = threadIdx.x; i < per_block; i += threads) sums[padded(i)] = first + i < n ? in[first + i] : 0;
  for (int stride = 1; stride < per_block; stride *= 2) {
    __syncthreads();
    const int right = (threadIdx.x + 1) * 2 * stride - 1;
    if (right < per_block) sums[padded(right)] += sums[padded(right - stride)];
  }
  if (threadIdx.x == 0) {
    totals[blockIdx.x] = sums[padded(per_block - 1)];
    sums[padded(per_block - 1)] = 0;
  }
  for (int stride = per_block / 2; stride > 0; stride /= 2) {
    const int right = (threadIdx.x + 1) * 2 * stride - 1;
    if (right < per_block) {
      const int of_left_half = sums[padded(right - stride)];
      sums[padded(right - stride)] = sums[padded(right)];
      sums[padded(right)] += of_left_half;
    }
    __syncthreads();
  }
  for (int i = threadIdx.x; i < per_block && first + i < n; i += threads) out[first + i] = sums[padded(i)];
}

__global__ void add_offsets(int* out, const int* offsets, int n) {
  const int first = blockIdx.x * per_block;
  for (int i = threadIdx.x; i < per_block && first + i < n; i += threads) out[first + i] += offsets[blockIdx.x];
}

void exclusive_scan(const int* in, int* out, int n) {
  const int blocks = (n + per_block - 1) / per_block;
  int* totals = nullptr;
  WARPLAB_CUDA_CHECK(cudaMalloc(&totals, blocks * sizeof(int)));
  scan_blocks<<<blocks, threads>>>(in, out, totals, n);
  if (blocks > 1) {
    exclusive_scan(totals, totals, blocks);  // a thread writes only what it has read, so this may be in place
    add_offsets<<<blocks, threads>>>(out, totals, n);
  }
  WARPLAB_CUDA_CHECK(cudaFree(totals));
}
