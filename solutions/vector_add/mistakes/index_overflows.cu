// Mistake: a scaled index overflows 32 bits, but only at the ranked size.
// finding: out_of_bounds
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int scaled = (blockIdx.x * blockDim.x + threadIdx.x) * 256;
  const int i = scaled / 256;
  if (i < n) c[i] = a[i] + b[i];  // <--
}

void vector_add(const int* a, const int* b, int* c, int n) {
  const int blocks = (n + 255) / 256;
  add<<<blocks, 256>>>(a, b, c, n);
}
