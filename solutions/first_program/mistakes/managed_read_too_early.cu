// Mistake: a launch returns at once, and the host reads the sums without waiting for the kernel.
// finding: race
// hint: cudaDeviceSynchronize
#include "first_program.h"

__global__ void add_to(int* sums, const int* more, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sums[i] += more[i];  // <--
}

void first_program(const int* a, const int* b, int* c, int n) {
  int* both = nullptr;
  WARPLAB_CUDA_CHECK(cudaMallocManaged(&both, 2 * sizeof(int) * n));
  for (int i = 0; i < n; ++i) both[i] = a[i];
  for (int i = 0; i < n; ++i) both[n + i] = b[i];
  add_to<<<(n + 255) / 256, 256>>>(both, both + n, n);  // <--
  for (int i = 0; i < n; ++i) c[i] = both[i];           // <--
  WARPLAB_CUDA_CHECK(cudaFree(both));
}
