// Lab new_lab. The task is in README.md; check your work with `./warplab check new_lab`.
#include "new_lab.h"

__global__ void mirror(const int* in, int* out, int n) {
  // TODO: move this thread's element, if it exists.
}

void reverse_vector(const int* in, int* out, int n) {
  // TODO: launch enough blocks to cover n.
  mirror<<<1, 256>>>(in, out, n);
}
