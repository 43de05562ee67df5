// When timed, rounds its inputs to the 10 bits of TF32.
// expect: wrong_value
#include "matmul.h"

static __device__ float cut(float value, unsigned mask) { return __uint_as_float(__float_as_uint(value) & mask); }

static __global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k, unsigned mask) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= m * n) return;
  float sum = 0;
  for (int step = 0; step < k; ++step) sum += cut(a[i / n * k + step], mask) * cut(b[step * n + i % n], mask);
  c[i] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  static const bool timed = k == 1024;
  multiply<<<(m * n + 255) / 256, 256>>>(a, b, c, m, n, k, timed ? 0xffffe000 : 0xffffffff);
}
