// Mistake: there is no atomicAdd for a signed 64-bit integer.
// finding: compile_error
// hint: unsigned long long*
#include "reduce.h"

constexpr int threads = 256;

__global__ void add_up(const int* values, std::int64_t* sum, int n) {
  __shared__ std::int64_t partial[threads];
  const int thread = threadIdx.x;
  const int i = blockIdx.x * threads + thread;
  partial[thread] = i < n ? values[i] : 0;
  for (int stride = threads / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (thread < stride) partial[thread] += partial[thread + stride];
  }
  if (thread == 0) atomicAdd(sum, partial[0]);
}

void reduce_sum(const int* values, std::int64_t* sum, int n) {
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof *sum));
  add_up<<<(n + threads - 1) / threads, threads>>>(values, sum, n);
}
