// Plain: a block adds neighbouring pairs in shared memory, then pairs of pairs, and so on up a tree.
#include "reduce.h"

constexpr int threads = 256;

__global__ void add_up(const int* values, std::int64_t* sum, int n) {
  __shared__ std::int64_t partial[threads];
  const int thread = threadIdx.x;
  const int i = blockIdx.x * threads + thread;
  partial[thread] = i < n ? values[i] : 0;
  for (int stride = 1; stride < threads; stride *= 2) {
    __syncthreads();
    if (thread % (2 * stride) == 0) partial[thread] += partial[thread + stride];
  }
  // There is no atomicAdd for a signed 64-bit integer, but the unsigned one gives the same bits.
  if (thread == 0) atomicAdd(reinterpret_cast<unsigned long long*>(sum), partial[0]);
}

void reduce_sum(const int* values, std::int64_t* sum, int n) {
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof *sum));
  add_up<<<(n + threads - 1) / threads, threads>>>(values, sum, n);
}
