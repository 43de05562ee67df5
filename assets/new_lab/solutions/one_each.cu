// Plain: each thread moves one element.
#include "new_lab.h"

__global__ void mirror(const int* in, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[n - 1 - i];
}

void reverse_vector(const int* in, int* out, int n) {
  const int threads = warplab::block_shape(dim3(256)).x;
  mirror<<<(n + threads - 1) / threads, threads>>>(in, out, n);
}
