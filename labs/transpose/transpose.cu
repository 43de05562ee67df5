// Lab transpose. The task is in README.md; check your work with `./warplab check transpose`.
#include "transpose.h"

__global__ void turn(const float* in, float* out, int rows, int columns) {
  // TODO: move this thread's element, if it exists.
}

void transpose(const float* in, float* out, int rows, int columns) {
  // TODO: launch enough blocks to cover the matrix.
  turn<<<1, warplab::block_shape(dim3(32, 8))>>>(in, out, rows, columns);
}
