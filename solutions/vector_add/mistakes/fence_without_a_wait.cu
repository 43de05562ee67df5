// Mistake: one block publishes the length. The others pass a fence and count themselves, but never wait for it.
// finding: race
#include "vector_add.h"

__device__ int length;
__device__ unsigned arrivals[2];

__global__ void add(const int* a, const int* b, int* c, int n) {
  if (threadIdx.x == 0) {
    if (blockIdx.x == 0) length = n;  // <--
    __threadfence();
    atomicAdd(&arrivals[blockIdx.x == 0 ? 0 : 1], 1);
  }
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < length) c[i] = a[i] + b[i];  // <--
}

void vector_add(const int* a, const int* b, int* c, int n) { add<<<(n + 127) / 128, 128>>>(a, b, c, n); }
