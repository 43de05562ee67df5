// Register tiling: each thread computes 4×4 elements, still straight from global memory.
// With one element a thread, every multiply-add waits for two loads. Here eight 16-byte loads feed 64 multiply-adds,
// and the L1 cache does what shared memory would.
#include "matmul.h"

constexpr int rows = 4;
constexpr int threads_x = 8;
constexpr int threads_y = 16;

// Loads four neighbouring elements of a row. Only `room` elements remain in the row; the others become zero.
template <bool whole>
__device__ float4 load_four(const float* __restrict__ at, int room) {
  if (whole) return *reinterpret_cast<const float4*>(at);
  return make_float4(at[0], room > 1 ? at[1] : 0, room > 2 ? at[2] : 0, room > 3 ? at[3] : 0);
}

__device__ void add_scaled(float4& sums, float factor, float4 values) {
  sums.x += factor * values.x;
  sums.y += factor * values.y;
  sums.z += factor * values.z;
  sums.w += factor * values.w;
}

// `whole`: n and k are multiples of four, so every group of four is complete and aligned.
template <bool whole>
__global__ void __launch_bounds__(threads_x* threads_y)
    multiply(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int m, int n, int k) {
  const int column = 4 * (blockIdx.x * threads_x + threadIdx.x);
  const int top = rows * (blockIdx.y * threads_y + threadIdx.y);
  if (top >= m || column >= n) return;

  float4 sums[rows] = {};
#pragma unroll 4
  for (int step = 0; step < k; step += 4) {
    float4 from_b[4] = {};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (whole || step + i < k) from_b[i] = load_four<whole>(b + (step + i) * n + column, n - column);
    }
#pragma unroll
    for (int y = 0; y < rows; ++y) {
      const float4 from_a = load_four<whole>(a + min(top + y, m - 1) * k + step, k - step);
      add_scaled(sums[y], from_a.x, from_b[0]);
      add_scaled(sums[y], from_a.y, from_b[1]);
      add_scaled(sums[y], from_a.z, from_b[2]);
      add_scaled(sums[y], from_a.w, from_b[3]);
    }
  }

#pragma unroll
  for (int y = 0; y < rows; ++y) {
    const float four[4] = {sums[y].x, sums[y].y, sums[y].z, sums[y].w};
    for (int x = 0; x < 4; ++x) {
      if (top + y < m && column + x < n) c[(top + y) * n + column + x] = four[x];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block(threads_x, threads_y);
  const dim3 grid((n + 4 * threads_x - 1) / (4 * threads_x), (m + rows * threads_y - 1) / (rows * threads_y));
  if (n % 4 == 0 && k % 4 == 0) {
    multiply<true><<<grid, block>>>(a, b, c, m, n, k);
  } else {
    multiply<false><<<grid, block>>>(a, b, c, m, n, k);
  }
}
