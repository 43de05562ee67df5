// Mistake: a row is taken to have at most 32 entries.
// finding: wrong_value
// hint: first 32 entries
#include "spmv.h"

constexpr int threads = 256;
constexpr int warps = threads / 32;

__global__ void multiply(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                         int rows) {
  const int row = blockIdx.x * warps + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  const int i = row_starts[row] + lane;
  if (i < row_starts[row + 1]) sum = values[i] * x[columns[i]];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (lane == 0) y[row] = sum;
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int /*entries*/) {
  multiply<<<(rows + warps - 1) / warps, threads>>>(row_starts, columns, values, x, y, rows);
}
