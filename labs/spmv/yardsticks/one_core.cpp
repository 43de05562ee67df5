// CPU baseline: the lab's task on one core, in plain loops.
#include "spmv.h"

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int /*entries*/) {
  for (int row = 0; row < rows; ++row) {
    float sum = 0;
    for (int i = row_starts[row]; i < row_starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
    y[row] = sum;
  }
}
