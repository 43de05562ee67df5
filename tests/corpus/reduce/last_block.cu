// One launch does it all: the block that finishes last stores the sum, and clears the running total for the next call.
#include "reduce.h"

constexpr int threads = 256;
constexpr int loads = 16;
constexpr int per_block = 4 * loads * threads;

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

__device__ long long thread_sum(const int* __restrict__ values, int n) {
  const int first = blockIdx.x * per_block;
  long long own = 0;
  if (n - first < per_block) {
    for (int i = first + threadIdx.x; i < n; i += threads) own += values[i];
    return own;
  }
  const int4* const fours = reinterpret_cast<const int4*>(values + first) + threadIdx.x;
#pragma unroll
  for (int load = 0; load < loads; ++load) {
    const int4 four = fours[load * threads];
    own += static_cast<long long>(four.x) + four.y + four.z + four.w;
  }
  return own;
}

__device__ unsigned long long running_total = 0;
__device__ unsigned finished_blocks = 0;

__global__ void add_up(const int* __restrict__ values, std::int64_t* sum, int n) {
  const long long total = block_sum(thread_sum(values, n));
  if (threadIdx.x != 0) return;
  atomicAdd(&running_total, total);
  __threadfence();  // whoever sees this block counted also sees its share
  const unsigned last = gridDim.x - 1;
  if (atomicInc(&finished_blocks, last) != last) return;  // after the last, the count wraps to 0
  __threadfence();
  *sum = atomicExch(&running_total, 0);
}

void reduce_sum(const int* values, std::int64_t* sum, int n) {
  add_up<<<(n + per_block - 1) / per_block, threads>>>(values, sum, n);
}
