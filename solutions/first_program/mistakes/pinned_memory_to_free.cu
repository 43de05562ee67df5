// Mistake: memory from cudaMallocHost is given to the C library's free.
// finding: crash
// hint: cudaFreeHost
#include <algorithm>
#include <cstdlib>

#include "first_program.h"

__global__ void add_to(int* sums, const int* more, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sums[i] += more[i];
}

void first_program(const int* a, const int* b, int* c, int n) {
  int* pinned = nullptr;
  WARPLAB_CUDA_CHECK(cudaMallocHost(&pinned, 2 * sizeof(int) * n));
  std::copy_n(a, n, pinned);
  std::copy_n(b, n, pinned + n);
  add_to<<<(n + 255) / 256, 256>>>(pinned, pinned + n, n);
  WARPLAB_CUDA_CHECK(cudaDeviceSynchronize());
  std::copy_n(pinned, n, c);
  std::free(pinned);  // <--
}
