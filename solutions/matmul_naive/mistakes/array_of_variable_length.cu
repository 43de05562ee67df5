// Mistake: a kernel's array has a length that is known only when it runs.
// finding: compile_error
#include "matmul.h"

__global__ void multiply(const float* a, const float* b, float* c, int n, int k) {
  float row[k];  // <--
  for (int i = 0; i < k; ++i) row[i] = a[blockIdx.x * k + i];
  for (int column = threadIdx.x; column < n; column += blockDim.x) {
    float sum = 0;
    for (int i = 0; i < k; ++i) sum += row[i] * b[i * n + column];
    c[blockIdx.x * n + column] = sum;
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) { multiply<<<m, 128>>>(a, b, c, n, k); }
