// Mistake: sizes are given in elements, not bytes.
// finding: out_of_bounds
// hint: cudaMalloc counts bytes
#include "first_program.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];  // <--
}

void first_program(const int* a, const int* b, int* c, int n) {
  const size_t bytes = n;
  int* device_a = nullptr;
  int* device_b = nullptr;
  int* device_c = nullptr;
  WARPLAB_CUDA_CHECK(cudaMalloc(&device_a, bytes));
  WARPLAB_CUDA_CHECK(cudaMalloc(&device_b, bytes));
  WARPLAB_CUDA_CHECK(cudaMalloc(&device_c, bytes));
  WARPLAB_CUDA_CHECK(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));
  WARPLAB_CUDA_CHECK(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice));
  add<<<(n + 255) / 256, 256>>>(device_a, device_b, device_c, n);
  WARPLAB_CUDA_CHECK(cudaGetLastError());
  WARPLAB_CUDA_CHECK(cudaMemcpy(c, device_c, bytes, cudaMemcpyDeviceToHost));
  WARPLAB_CUDA_CHECK(cudaFree(device_a));
  WARPLAB_CUDA_CHECK(cudaFree(device_b));
  WARPLAB_CUDA_CHECK(cudaFree(device_c));
}
