// Mistake: a whole program, without the function that the lab calls.
// finding: compile_error
// hint: main is ignored
#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

int main() { add<<<1, 256>>>(nullptr, nullptr, nullptr, 0); }
