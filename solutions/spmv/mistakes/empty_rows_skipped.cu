// Mistake: nothing is stored for an empty row.
// finding: unwritten_output
// hint: empty rows
#include "spmv.h"

constexpr int threads = 256;

__global__ void multiply(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                         int rows) {
  const int row = blockIdx.x * threads + threadIdx.x;
  if (row >= rows || row_starts[row] == row_starts[row + 1]) return;
  float sum = 0;
  for (int i = row_starts[row]; i < row_starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
  y[row] = sum;
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int /*entries*/) {
  multiply<<<(rows + threads - 1) / threads, threads>>>(row_starts, columns, values, x, y, rows);
}
