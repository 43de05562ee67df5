// Lab vector_add. The task is in README.md; check your work with `./warplab check vector_add`.
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  // TODO: find the element that this thread owns, and add it if it exists.
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const dim3 block = warplab::block_shape(dim3(256));
  // TODO: launch enough blocks to cover n, which need not be a multiple of the block size.
  const dim3 grid(1);
  add<<<grid, block>>>(a, b, c, n);
}
