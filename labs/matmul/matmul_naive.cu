// Lab matmul_naive. The task is in README.md; check your work with `./warplab check matmul_naive`.
#include "matmul.h"

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: find the row and column of c that this thread owns. If they exist, store the sum of
  // a[row][i] * b[i][column] over all k values of i. Do not use shared memory.
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block = warplab::block_shape(dim3(16, 16));
  // TODO: launch enough blocks to cover m rows and n columns.
  const dim3 grid(1, 1);
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
