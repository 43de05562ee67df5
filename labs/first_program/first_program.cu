// Lab first_program. The task is in README.md; check your work with `./warplab check first_program`.
#include "first_program.h"

// This kernel is complete. Each thread adds one element.
__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

void first_program(const int* a, const int* b, int* c, int n) {
  // TODO: allocate three arrays of n ints on the device.
  // TODO: copy a and b to the device.
  // TODO: launch add with at least n threads, and check that the launch worked.
  // TODO: copy the sums back into c.
  // TODO: free the three arrays.
}
