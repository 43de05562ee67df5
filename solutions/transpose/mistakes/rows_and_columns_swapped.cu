// Mistake: the matrix is taken to be columns × rows, which only a square one hides.
// finding: wrong_value
// hint: rows and columns are swapped
#include "transpose.h"

__global__ void turn(const float* in, float* out, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) out[row * columns + column] = in[column * rows + row];
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 block = warplab::block_shape(dim3(32, 8));
  const dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  turn<<<grid, block>>>(in, out, rows, columns);
}
