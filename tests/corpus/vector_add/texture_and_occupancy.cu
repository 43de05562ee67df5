// Reads through a texture, in blocks whose size the runtime suggests. Most of its headers are never used.
#include <cuda_fp8.h>
#include <cuda_pipeline.h>
#include <cuda_profiler_api.h>
#include <math_constants.h>
#include <mma.h>

#include "vector_add.h"

// The two sides are compiled apart, and each sees its own branch.
__host__ __device__ int elements_per_block(int threads) {
#ifdef __CUDA_ARCH__
  threads = blockDim.x;
#endif
  return threads;
}

__global__ void __launch_bounds__(192) add(const int* a, cudaTextureObject_t b, int* c, int n) {
  const int i = blockIdx.x * elements_per_block(0) + threadIdx.x;
  if (i < n) c[i] = a[i] + tex1Dfetch<int>(b, i);
}

void vector_add(const int* a, const int* b, int* c, int n) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = const_cast<int*>(b);
  resource.res.linear.desc = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindSigned);
  resource.res.linear.sizeInBytes = n * sizeof(int);
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  WARPLAB_CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  int fewest_blocks = 0;
  int threads = 0;
  WARPLAB_CUDA_CHECK(cudaOccupancyMaxPotentialBlockSize(&fewest_blocks, &threads, add));
  add<<<(n - 1) / elements_per_block(threads) + 1, threads>>>(a, texture, c, n);
  WARPLAB_CUDA_CHECK(cudaDeviceSynchronize());
  WARPLAB_CUDA_CHECK(cudaDestroyTextureObject(texture));
}
