// Reference: each thread moves four elements, so more bytes are in flight at once.
#include "new_lab.h"

constexpr int threads = 256;
constexpr int per_block = 4 * threads;

__global__ void mirror(const int* __restrict__ in, int* __restrict__ out, int n) {
#pragma unroll
  for (int step = 0; step < per_block; step += threads) {
    const int i = blockIdx.x * per_block + step + threadIdx.x;
    if (i < n) out[i] = in[n - 1 - i];
  }
}

void reverse_vector(const int* in, int* out, int n) {
  mirror<<<(n + per_block - 1) / per_block, threads>>>(in, out, n);
}
