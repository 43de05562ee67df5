// Lab spmv. The task is in README.md; check your work with `./warplab check spmv`.
#include "spmv.h"

__global__ void multiply(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                         int rows) {
  // TODO: find this thread's row, and add up the products of its entries.
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int entries) {
  // TODO: launch enough blocks to cover the rows.
  multiply<<<1, 256>>>(row_starts, columns, values, x, y, rows);
}
