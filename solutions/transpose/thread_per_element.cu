// Plain: each thread moves one element. The reads are coalesced, and the writes are not.
#include "transpose.h"

__global__ void turn(const float* in, float* out, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 block = warplab::block_shape(dim3(32, 8));
  const dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  turn<<<grid, block>>>(in, out, rows, columns);
}
