// Mistake: an int2 is read at every index, odd ones too.
// finding: misaligned
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 1 < n) {
    const int2 pair = *reinterpret_cast<const int2*>(a + i);  // <--
    if (i == 0) c[0] = pair.x + b[0];
    c[i + 1] = pair.y + b[i + 1];
  }
  if (n == 1 && i == 0) c[0] = a[0] + b[0];
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const int blocks = (n + 255) / 256;
  add<<<blocks, 256>>>(a, b, c, n);
}
