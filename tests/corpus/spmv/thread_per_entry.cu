// Each entry finds its row by bisection and adds itself, so a sample of the blocks leaves every row half done.
#include "spmv.h"

__global__ void add_entries(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                            int rows, int entries) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= entries) return;
  int row = 0;
  for (int past = rows; past - row > 1;) {
    const int middle = (row + past) / 2;
    (row_starts[middle] <= i ? row : past) = middle;
  }
  atomicAdd(&y[row], values[i] * x[columns[i]]);
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int entries) {
  cudaMemset(y, 0, rows * sizeof *y);
  add_entries<<<(entries + 255) / 256, 256>>>(row_starts, columns, values, x, y, rows, entries);
}
