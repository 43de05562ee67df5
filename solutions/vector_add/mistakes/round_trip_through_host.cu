// Mistake: the inputs are copied to the host and back.
// finding: forbidden_call
#include <vector>

#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const int blocks = (n + 255) / 256;
  std::vector<int> copy(n);
  cudaMemcpy(copy.data(), a, n * sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(c, copy.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  add<<<blocks, 256>>>(c, b, c, n);
}
