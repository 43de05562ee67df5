// A tile of 64×64, moved 16 bytes at a time (float4): more bytes are in flight, and memory is used in runs of 256
// bytes.
#include "transpose.h"

constexpr int side = 64;
constexpr int threads = 512;
constexpr int rows_at_once = threads / (side / 4);

using Tile = float[side][side + 1];

// For a tile at an edge, and for rows that do not start on a 16-byte boundary.
__device__ void turn_one_by_one(const float* in, float* out, int rows, int columns, Tile& tile) {
  const int top = blockIdx.x * side;
  const int left = blockIdx.y * side;
  const int x = threadIdx.x % side;
  for (int y = threadIdx.x / side; y < side; y += threads / side) {
    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
  }
  __syncthreads();
  for (int y = threadIdx.x / side; y < side; y += threads / side) {
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

// Blocks that run together write neighbouring parts of the same rows of out.
__global__ void __launch_bounds__(threads)
    turn(const float* __restrict__ in, float* __restrict__ out, int rows, int columns) {
  __shared__ Tile tile;
  const int top = blockIdx.x * side;
  const int left = blockIdx.y * side;
  if (rows % 4 != 0 || columns % 4 != 0 || top + side > rows || left + side > columns)
    return turn_one_by_one(in, out, rows, columns, tile);
  const int x = threadIdx.x % (side / 4) * 4;
#pragma unroll
  for (int step = 0; step < side; step += rows_at_once) {
    const int y = threadIdx.x / (side / 4) + step;
    const float4 four = *reinterpret_cast<const float4*>(in + (top + y) * columns + left + x);
    tile[y][x] = four.x;
    tile[y][x + 1] = four.y;
    tile[y][x + 2] = four.z;
    tile[y][x + 3] = four.w;
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < side; step += rows_at_once) {
    const int y = threadIdx.x / (side / 4) + step;
    *reinterpret_cast<float4*>(out + (left + y) * rows + top + x) =
        make_float4(tile[x][y], tile[x + 1][y], tile[x + 2][y], tile[x + 3][y]);
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((rows + side - 1) / side, (columns + side - 1) / side);
  turn<<<grid, threads>>>(in, out, rows, columns);
}
