// Mistake: a copy is given the number of elements, not of bytes.
// finding: wrong_value
// hint: first quarter
#include "first_program.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

void first_program(const int* a, const int* b, int* c, int n) {
  const size_t bytes = n * sizeof(int);
  int* device_a = nullptr;
  int* device_b = nullptr;
  int* device_c = nullptr;
  WARPLAB_CUDA_CHECK(cudaMalloc(&device_a, bytes));
  WARPLAB_CUDA_CHECK(cudaMalloc(&device_b, bytes));
  WARPLAB_CUDA_CHECK(cudaMalloc(&device_c, bytes));
  WARPLAB_CUDA_CHECK(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));
  WARPLAB_CUDA_CHECK(cudaMemcpy(device_b, b, n, cudaMemcpyHostToDevice));
  add<<<(n + 255) / 256, 256>>>(device_a, device_b, device_c, n);
  WARPLAB_CUDA_CHECK(cudaGetLastError());
  WARPLAB_CUDA_CHECK(cudaMemcpy(c, device_c, bytes, cudaMemcpyDeviceToHost));
  WARPLAB_CUDA_CHECK(cudaFree(device_a));
  WARPLAB_CUDA_CHECK(cudaFree(device_b));
  WARPLAB_CUDA_CHECK(cudaFree(device_c));
}
