// Reference: a thread first adds many values in a register (thread coarsening), and a warp then adds its threads' sums
// with shuffles. With one value for each thread, nearly all of the time goes on the tree and its barriers.
#include "reduce.h"

constexpr int threads = 256;
constexpr int per_thread = 32;
constexpr int per_block = threads * per_thread;

__device__ long long warp_sum(long long own) {
  for (int distance = 16; distance > 0; distance /= 2) own += __shfl_down_sync(0xffffffff, own, distance);
  return own;
}

// Only thread 0 gets the whole sum.
__device__ long long block_sum(long long own) {
  __shared__ long long of_warp[threads / 32];
  own = warp_sum(own);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = own;
  __syncthreads();
  return warp_sum(threadIdx.x < threads / 32 ? of_warp[threadIdx.x] : 0);
}

__global__ void add_up(const int* __restrict__ values, std::int64_t* sum, int n) {
  const int first = blockIdx.x * per_block + threadIdx.x;
  long long own = 0;
#pragma unroll
  for (int step = 0; step < per_thread; ++step) {
    const int i = first + step * threads;
    own += i < n ? values[i] : 0;
  }
  const long long total = block_sum(own);
  if (threadIdx.x == 0) atomicAdd(reinterpret_cast<unsigned long long*>(sum), total);
}

void reduce_sum(const int* values, std::int64_t* sum, int n) {
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof *sum));
  add_up<<<(n + per_block - 1) / per_block, threads>>>(values, sum, n);
}
