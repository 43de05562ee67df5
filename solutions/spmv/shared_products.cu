// Reference: a block takes 256 rows. All its threads multiply their entries into shared memory, whatever row each is
// in, and only the adding up goes row by row (CSR-Stream). With a warp for each row, most lanes have no entry to load.
#include "spmv.h"

constexpr int threads = 256;
constexpr int per_thread = 8;
constexpr int per_round = threads * per_thread;

__global__ void multiply(const int* __restrict__ row_starts, const int* __restrict__ columns,
                         const float* __restrict__ values, const float* __restrict__ x, float* __restrict__ y,
                         int rows) {
  __shared__ float products[per_round];
  const int first_row = blockIdx.x * threads;
  const int row = first_row + threadIdx.x;
  const int start = row_starts[min(row, rows)];
  const int end = row_starts[min(row + 1, rows)];
  const int block_end = row_starts[min(first_row + threads, rows)];
  float sum = 0;
  for (int first = row_starts[first_row]; first < block_end; first += per_round) {
#pragma unroll
    for (int step = 0; step < per_thread; ++step) {
      const int i = first + step * threads + threadIdx.x;
      if (i < block_end) products[i - first] = values[i] * x[columns[i]];
    }
    __syncthreads();
    for (int i = max(start, first); i < min(end, first + per_round); ++i) sum += products[i - first];
    __syncthreads();
  }
  if (row < rows) y[row] = sum;
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int /*entries*/) {
  multiply<<<(rows + threads - 1) / threads, threads>>>(row_starts, columns, values, x, y, rows);
}
