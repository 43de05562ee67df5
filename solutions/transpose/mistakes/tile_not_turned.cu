// Mistake: a tile moves to the mirrored place, but is read back as it was stored.
// finding: wrong_value
// hint: along its other side
#include "transpose.h"

constexpr int side = 32;
constexpr int block_rows = 8;

__global__ void turn(const float* __restrict__ in, float* __restrict__ out, int rows, int columns) {
  __shared__ float tile[side][side + 1];
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int x = threadIdx.x;
#pragma unroll
  for (int step = 0; step < side; step += block_rows) {
    const int y = threadIdx.y + step;
    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < side; step += block_rows) {
    const int y = threadIdx.y + step;
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[y][x];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((columns + side - 1) / side, (rows + side - 1) / side);
  turn<<<grid, dim3(side, block_rows)>>>(in, out, rows, columns);
}
