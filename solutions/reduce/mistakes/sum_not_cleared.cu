// Mistake: the blocks add to whatever *sum held before.
// finding: wrong_value
// hint: starts as garbage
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
  if (thread == 0) atomicAdd(reinterpret_cast<unsigned long long*>(sum), partial[0]);
}

void reduce_sum(const int* values, std::int64_t* sum, int n) {
  add_up<<<(n + threads - 1) / threads, threads>>>(values, sum, n);
}
