// Plain: each thread adds its value to the sum.
#include "new_lab.h"

__global__ void add_up(const int* values, int* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(sum, values[i]);
}

void reduce_sum(const int* values, int* sum, int n) {
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(int)));
  add_up<<<(n + 255) / 256, 256>>>(values, sum, n);
}
