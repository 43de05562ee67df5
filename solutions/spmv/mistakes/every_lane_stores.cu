// Mistake: all lanes store their sums, though only lane 0 has the whole.
// finding: race
#include "spmv.h"

constexpr int threads = 256;
constexpr int warps = threads / 32;

__global__ void multiply(const int* row_starts, const int* columns, const float* values, const float* x, float* y,
                         int rows) {
  const int row = blockIdx.x * warps + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  for (int i = row_starts[row] + lane; i < row_starts[row + 1]; i += 32) sum += values[i] * x[columns[i]];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
  y[row] = sum;  // <--
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int /*entries*/) {
  multiply<<<(rows + warps - 1) / warps, threads>>>(row_starts, columns, values, x, y, rows);
}
