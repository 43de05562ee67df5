// As the tutorials do it: flat tiles, moving pointers, float4 casts, 4x4 results a thread, and a main with cuBLAS.
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cassert>
#include <cstdio>
#include <vector>

#define CEIL_DIV(x, y) (((x) + (y)-1) / (y))
#define AS_FLOAT4(value) (reinterpret_cast<float4*>(&(value))[0])

__device__ __forceinline__ float4 fetch(const float* line, int left) {
  if (left >= 4 && reinterpret_cast<size_t>(line) % 16 == 0) return reinterpret_cast<const float4*>(line)[0];
  float values[4] = {0.0F};
  for (int i = 0; i < left && i < 4; ++i) values[i] = line[i];
  return make_float4(values[0], values[1], values[2], values[3]);
}

template <const int side, const int depth>
__global__ void __launch_bounds__((side * side) / 16)
    sgemm(int m, int n, int k, const float* a, const float* b, float* c) {
  assert(blockDim.x == side * side / 16);
  static __shared__ __align__(16) float a_tile[side * depth];
  __shared__ __align__(16) float b_tile[depth * side];
  const int top = blockIdx.y * side;
  const int left = blockIdx.x * side;
  const int a_row = threadIdx.x / (depth / 4), a_column = threadIdx.x % (depth / 4) * 4;
  const int b_row = threadIdx.x / (side / 4), b_column = threadIdx.x % (side / 4) * 4;
  float4 sums[4] = {};
  for (int step = 0; step < k; step += depth, a += depth, b += depth * n) {
    AS_FLOAT4(a_tile[a_row * depth + a_column]) =
        fetch(a + (top + a_row) * k + a_column, top + a_row < m ? k - step - a_column : 0);
    AS_FLOAT4(b_tile[b_row * side + b_column]) =
        fetch(b + b_row * n + left + b_column, step + b_row < k ? n - left - b_column : 0);
    __syncthreads();
    for (int i = 0; i < depth; ++i) {
      const float4 across = AS_FLOAT4(b_tile[i * side + b_column]);
#pragma unroll
      for (int y = 0; y < 4; ++y) {
        const float down = a_tile[(4 * b_row + y) * depth + i];
        sums[y].x += down * across.x;
        sums[y].y += down * across.y;
        sums[y].z += down * across.z;
        sums[y].w += down * across.w;
      }
    }
    __syncthreads();
  }
  for (int at = 0; at < 16; ++at) {
    const int row = top + 4 * b_row + at / 4;
    const int column = left + b_column + at % 4;
    if (row < m && column < n) c[row * n + column] = reinterpret_cast<float*>(sums)[at];
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  sgemm<64, 16><<<dim3(CEIL_DIV(n, 64), CEIL_DIV(m, 64)), 256>>>(m, n, k, a, b, c);
}

int main() {
  cublasHandle_t handle = nullptr;
  return cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS ? 0 : 1;
}
