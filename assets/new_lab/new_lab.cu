// Lab new_lab. The task is in README.md; check your work with `./warplab check new_lab`.
#include "new_lab.h"

__global__ void add_up(const int* values, int* sum, int n) {
  // TODO: add this thread's value to the sum, which other threads are changing too.
}

void reduce_sum(const int* values, int* sum, int n) {
  const dim3 block = warplab::block_shape(dim3(256));
  // TODO: clear the sum, and launch enough blocks to cover n.
  const dim3 grid(1);
  add_up<<<grid, block>>>(values, sum, n);
}
