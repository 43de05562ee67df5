// Mistake: the memset clears an int, but *sum has 8 bytes.
// finding: wrong_value
// hint: only half of *sum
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
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(int)));
  add_up<<<(n + threads - 1) / threads, threads>>>(values, sum, n);
}
