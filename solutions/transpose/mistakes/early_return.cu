// Mistake: a thread with nothing to load returns, though it may have an element to store.
// finding: unwritten_output
// hint: nothing to load
#include "transpose.h"

constexpr int side = 32;

__global__ void turn(const float* __restrict__ in, float* __restrict__ out, int rows, int columns) {
  __shared__ float tile[side][side + 1];
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  if (top + y >= rows || left + x >= columns) return;
  tile[y][x] = in[(top + y) * columns + left + x];
  __syncthreads();
  if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((columns + side - 1) / side, (rows + side - 1) / side);
  turn<<<grid, dim3(side, side)>>>(in, out, rows, columns);
}
