// Reference: a thread adds up many values, and a warp its threads' sums, before one atomic addition.
// With an atomic for each value, all threads queue at one address.
#include <algorithm>

#include "new_lab.h"

__global__ void add_up(const int* values, int* sum, int n) {
  int own = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) own += values[i];
  for (int distance = 16; distance > 0; distance /= 2) own += __shfl_down_sync(0xffffffff, own, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, own);
}

void reduce_sum(const int* values, int* sum, int n) {
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(int)));
  add_up<<<std::min((n + 255) / 256, 1024), 256>>>(values, sum, n);
}
