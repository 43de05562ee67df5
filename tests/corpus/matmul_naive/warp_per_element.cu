// A warp shares out each dot product, and adds its parts with shuffles.
#include "matmul.h"

__global__ void multiply(const float* a, const float* b, float* c, int n, int k) {
  const int column = blockIdx.x * blockDim.y + threadIdx.y;
  if (column >= n) return;
  float sum = 0;
  for (int i = threadIdx.x; i < k; i += warpSize) sum += a[blockIdx.y * k + i] * b[i * n + column];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (threadIdx.x == 0) c[blockIdx.y * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  multiply<<<dim3((n + 3) / 4, m), dim3(32, 4)>>>(a, b, c, n, k);
}
