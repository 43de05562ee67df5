// Managed memory, with advice on where to keep it. The call's last parameter has another type from CUDA 13 on.
#include <algorithm>

#include "first_program.h"

__global__ void add_to(int* sums, const int* more, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sums[i] += more[i];
}

void first_program(const int* a, const int* b, int* c, int n) {
  int* both = nullptr;
  WARPLAB_CUDA_CHECK(cudaMallocManaged(&both, 2 * sizeof(int) * n));
#if CUDART_VERSION >= 13000
  const cudaMemLocation device{cudaMemLocationTypeDevice, 0};
#else
  const int device = 0;
#endif
  std::copy_n(a, n, both);
  std::copy_n(b, n, both + n);
  WARPLAB_CUDA_CHECK(cudaMemAdvise(both + n, sizeof(int) * n, cudaMemAdviseSetReadMostly, device));
  add_to<<<(n + 255) / 256, 256>>>(both, both + n, n);
  WARPLAB_CUDA_CHECK(cudaDeviceSynchronize());
  std::copy_n(both, n, c);
  WARPLAB_CUDA_CHECK(cudaFree(both));
}
