// Mistake: the grid has 1,000 blocks whatever n is, which is enough for the small cases only.
// finding: wrong_value
// hint: the end of the grid
#include "first_program.h"

__global__ void add_to(int* sums, const int* more, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sums[i] += more[i];
}

void first_program(const int* a, const int* b, int* c, int n) {
  const size_t bytes = n * sizeof(int);
  int* both = nullptr;
  WARPLAB_CUDA_CHECK(cudaMalloc(&both, 2 * bytes));
  WARPLAB_CUDA_CHECK(cudaMemcpy(both, a, bytes, cudaMemcpyHostToDevice));
  WARPLAB_CUDA_CHECK(cudaMemcpy(both + n, b, bytes, cudaMemcpyHostToDevice));
  add_to<<<1000, 128>>>(both, both + n, n);
  WARPLAB_CUDA_CHECK(cudaMemcpy(c, both, bytes, cudaMemcpyDeviceToHost));
  WARPLAB_CUDA_CHECK(cudaFree(both));
}
