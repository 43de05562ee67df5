// Reference: register tiling. Each thread keeps 8×8 elements of c in registers.
// With one element a thread, every multiply-add needs two reads of shared memory. Here 16 reads feed 64 multiply-adds.
#include "matmul.h"

constexpr int tile = 128;  // a block computes tile × tile elements of c
constexpr int depth = 16;  // and walks along k this far at a time
constexpr int half_tile = tile / 2;
constexpr int threads = 256;
static_assert(threads * 8 * 8 == tile * tile);
static_assert(tile * depth % (4 * threads) == 0, "each thread loads whole groups of four");

// Four neighbouring elements of a row, with zeros for those outside the matrix.
__device__ float4 load_four(const float* __restrict__ matrix, int rows, int columns, int row, int column) {
  if (row >= rows || column >= columns) return make_float4(0, 0, 0, 0);
  const float* at = matrix + row * columns + column;
  if (columns % 4 == 0) return *reinterpret_cast<const float4*>(at);
  const int left = columns - column;
  return make_float4(at[0], left > 1 ? at[1] : 0, left > 2 ? at[2] : 0, left > 3 ? at[3] : 0);
}

// A thread's eight rows, and its eight columns, are two groups of four that lie half a tile apart. Neighbouring
// threads then read neighbouring float4s of shared memory, which has no bank conflicts.
__device__ int place(int thread, int i) { return 4 * thread + i % 4 + i / 4 * half_tile; }

__device__ void read_eight(const float* line, int thread, float (&values)[8]) {
#pragma unroll
  for (int i = 0; i < 8; i += 4) {
    const float4 four = *reinterpret_cast<const float4*>(line + place(thread, i));
    values[i] = four.x;
    values[i + 1] = four.y;
    values[i + 2] = four.z;
    values[i + 3] = four.w;
  }
}

__global__ void __launch_bounds__(threads, 2)
    multiply(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int m, int n, int k) {
  // a's tile is stored transposed, so that both are read along rows. The padding reduces its stores' bank conflicts.
  __shared__ __align__(16) float tile_a[depth][tile + 4];
  __shared__ __align__(16) float tile_b[depth][tile];
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;
  const int tx = threadIdx.x % 16;
  const int ty = threadIdx.x / 16;

  float sums[8][8] = {};
  for (int step = 0; step < k; step += depth) {
#pragma unroll
    for (int pass = 0; pass < tile * depth / (4 * threads); ++pass) {
      const int first = 4 * (pass * threads + threadIdx.x);
      const float4 from_a = load_four(a, m, k, top + first / depth, step + first % depth);
      const float4 from_b = load_four(b, k, n, step + first / tile, left + first % tile);
      tile_a[first % depth][first / depth] = from_a.x;
      tile_a[first % depth + 1][first / depth] = from_a.y;
      tile_a[first % depth + 2][first / depth] = from_a.z;
      tile_a[first % depth + 3][first / depth] = from_a.w;
      *reinterpret_cast<float4*>(&tile_b[first / tile][first % tile]) = from_b;
    }
    __syncthreads();

#pragma unroll
    for (int i = 0; i < depth; ++i) {
      float column_of_a[8];
      float row_of_b[8];
      read_eight(tile_a[i], ty, column_of_a);
      read_eight(tile_b[i], tx, row_of_b);
#pragma unroll
      for (int y = 0; y < 8; ++y) {
#pragma unroll
        for (int x = 0; x < 8; ++x) sums[y][x] += column_of_a[y] * row_of_b[x];
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int y = 0; y < 8; ++y) {
#pragma unroll
    for (int x = 0; x < 8; ++x) {
      const int row = top + place(ty, y);
      const int column = left + place(tx, x);
      if (row < m && column < n) c[row * n + column] = sums[y][x];
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 grid((n + tile - 1) / tile, (m + tile - 1) / tile);
  multiply<<<grid, threads>>>(a, b, c, m, n, k);
}
