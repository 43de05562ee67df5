// Lab reduce. The task is in README.md; check your work with `./warplab check reduce`.
#include "reduce.h"

__global__ void add_up(const int* values, std::int64_t* sum, int n) {
  // TODO: add up this block's values, and then let one thread add the block's total to *sum.
}

void reduce_sum(const int* values, std::int64_t* sum, int n) {
  // TODO: clear *sum, and launch enough blocks to cover n.
  add_up<<<1, 256>>>(values, sum, n);
}
