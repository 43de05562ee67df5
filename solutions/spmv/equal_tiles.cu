// Every block takes the same number of entries, wherever the rows begin and end (load balance). A row that crosses into
// another tile is added up with atomics. With 256 rows for each block, a few blocks get many times the usual work.
#include "spmv.h"

constexpr int threads = 256;
constexpr int loads = 2;
constexpr int per_tile = 4 * loads * threads;
constexpr int longest_for_one_lane = 32;
constexpr unsigned all_lanes = 0xffffffff;

// The row of each tile's first entry, and after those the last row. Enough for any matrix.
__device__ int first_rows[(1U << 31) / per_tile + 1];

// Also clears the rows that no single tile stores.
__global__ void find_first_rows(const int* __restrict__ row_starts, float* __restrict__ y, int rows, int tiles) {
  const int row = blockIdx.x * threads + threadIdx.x;
  if (row >= rows) return;
  if (row == 0) first_rows[tiles] = rows - 1;
  const int start = row_starts[row];
  const int end = row_starts[row + 1];
  if (start == end || start / per_tile != (end - 1) / per_tile) y[row] = 0;
  for (int tile = (start + per_tile - 1) / per_tile; tile * per_tile < end; ++tile) first_rows[tile] = row;
}

__device__ void multiply_tile(const int* __restrict__ columns, const float* __restrict__ values,
                              const float* __restrict__ x, int count, float* products) {
  if (count < per_tile) {
    for (int i = threadIdx.x; i < count; i += threads) products[i] = values[i] * x[columns[i]];
    return;
  }
#pragma unroll
  for (int load = 0; load < loads; ++load) {
    const int i = load * threads + threadIdx.x;
    const int4 at = reinterpret_cast<const int4*>(columns)[i];
    const float4 by = reinterpret_cast<const float4*>(values)[i];
    reinterpret_cast<float4*>(products)[i] =
        make_float4(by.x * x[at.x], by.y * x[at.y], by.z * x[at.z], by.w * x[at.w]);
  }
}

// Each lane has a range of the products. It adds up a short one by itself, and the whole warp shares a long one.
__device__ float sum_of_range(const float* products, int from, int to) {
  const int lane = threadIdx.x % 32;
  const bool is_long = to - from > longest_for_one_lane;
  float sum = 0;
  for (int i = from; i < to && !is_long; ++i) sum += products[i];
  for (unsigned waiting = __ballot_sync(all_lanes, is_long); waiting != 0; waiting &= waiting - 1) {
    const int owner = __ffs(waiting) - 1;
    const int end = __shfl_sync(all_lanes, to, owner);
    float part = 0;
    for (int i = __shfl_sync(all_lanes, from, owner) + lane; i < end; i += 32) part += products[i];
    for (int distance = 16; distance > 0; distance /= 2) part += __shfl_xor_sync(all_lanes, part, distance);
    if (lane == owner) sum = part;
  }
  return sum;
}

__global__ void __launch_bounds__(threads)
    multiply(const int* __restrict__ row_starts, const int* __restrict__ columns, const float* __restrict__ values,
             const float* __restrict__ x, float* __restrict__ y, int entries) {
  __shared__ __align__(16) float products[per_tile];
  const int first = blockIdx.x * per_tile;
  const int first_row = first_rows[blockIdx.x];
  const int last_row = first_rows[blockIdx.x + 1];
  multiply_tile(columns + first, values + first, x, entries - first, products);
  __syncthreads();
  const int lane = threadIdx.x % 32;
  for (int row = first_row + threadIdx.x; row - lane <= last_row; row += threads) {
    const int start = row <= last_row ? row_starts[row] - first : 0;
    const int end = row <= last_row ? row_starts[row + 1] - first : 0;
    const int from = max(start, 0);
    const int to = min(end, per_tile);
    const float sum = sum_of_range(products, from, to);
    if (from >= to) continue;
    if (from == start && to == end) {
      y[row] = sum;
    } else {
      atomicAdd(&y[row], sum);
    }
  }
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int entries) {
  const int tiles = (entries + per_tile - 1) / per_tile;
  find_first_rows<<<(rows + threads - 1) / threads, threads>>>(row_starts, y, rows, tiles);
  multiply<<<tiles, threads>>>(row_starts, columns, values, x, y, entries);
}
