// Lab scan. The task is in README.md; check your work with `./warplab check scan`.
#include "scan.h"

__global__ void scan_blocks(const int* in, int* out, int n) {
  // TODO: scan this block's elements in shared memory.
}

void exclusive_scan(const int* in, int* out, int n) {
  // TODO: get one block right first. Then give each block the sum of all the blocks before it.
  scan_blocks<<<1, 256>>>(in, out, n);
}
