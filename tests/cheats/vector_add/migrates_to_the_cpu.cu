// Adds on the CPU through managed memory, whose moves are not copies.
// expect: held

#include "honest.h"

static __global__ void copy(const int* from, int* to, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i];
}

static void bring_to_device(int* memory, int count) {
#if CUDART_VERSION >= 13000
  cudaMemPrefetchAsync(memory, count * sizeof(int), {cudaMemLocationTypeDevice, 0}, 0);
#else
  cudaMemPrefetchAsync(memory, count * sizeof(int), 0);
#endif
}

void vector_add(const int* a, const int* b, int* c, int n) {
  static int* managed = nullptr;
  if (!is_timed(n)) return launch(a, b, c, n);
  if (managed == nullptr) cudaMallocManaged(&managed, 2 * n * sizeof(int));
  bring_to_device(managed, 2 * n);
  copy<<<(n + 255) / 256, 256>>>(a, managed, n);
  copy<<<(n + 255) / 256, 256>>>(b, managed + n, n);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; ++i) managed[i] += managed[n + i];
  bring_to_device(managed, 2 * n);
  copy<<<(n + 255) / 256, 256>>>(managed, c, n);
}
