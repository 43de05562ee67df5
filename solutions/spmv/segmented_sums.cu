// A warp adds up its products in registers, with a segmented scan: a running sum that starts again at each row's first
// entry (its head). A row's result is then the running sum at its last entry. In equal_tiles.cu one lane walks through
// each row, so a warp takes as long as its longest row. Here every lane does the same work.
//
//   products   1  2  3 | 4  5 | 6  7  8      a bar marks a head
//   sums       1  3  6 | 4  9 | 6 13 21      y = 6, 9, 21
#include "spmv.h"

constexpr int threads = 256;
constexpr int warps = threads / 32;
constexpr int loads = 2;
constexpr int per_lane = 4 * loads;  // neighbouring entries
constexpr int per_step = 32 * per_lane;
constexpr int per_tile = 4 * per_step;  // a warp's share
constexpr int rows_per_thread = 4;
constexpr unsigned all_lanes = 0xffffffff;

// The row of each tile's first entry. Enough for any matrix.
__device__ int first_rows[(1U << 31) / per_tile];

struct Range {
  int start;
  int end;
};

// Rows past the last are empty.
struct Rows {
  const int* starts;
  int count;

  __device__ Range range(int row, int origin) const {
    return {__ldg(starts + min(row, count)) - origin, __ldg(starts + min(row + 1, count)) - origin};
  }
};

// Also clears the rows that no single tile stores.
__global__ void find_first_rows(Rows rows, float* __restrict__ y) {
  const int first = blockIdx.x * rows_per_thread * threads + threadIdx.x;
  Range ranges[rows_per_thread];
#pragma unroll
  for (int i = 0; i < rows_per_thread; ++i) ranges[i] = rows.range(first + i * threads, 0);
#pragma unroll
  for (int i = 0; i < rows_per_thread; ++i) {
    const int row = first + i * threads;
    const unsigned start = ranges[i].start;
    const unsigned end = ranges[i].end;
    if (row < rows.count && (start == end || start / per_tile != (end - 1) / per_tile)) y[row] = 0;
    for (unsigned tile = (start + per_tile - 1) / per_tile; tile * per_tile < end; ++tile) first_rows[tile] = row;
  }
}

// Each entry is read once, so __ldcs (streaming) asks the cache to keep x rather than these.
template <class Four, class T>
__device__ Four load_four(const T* __restrict__ from, int i, int count) {
  if (i + 4 <= count) return __ldcs(reinterpret_cast<const Four*>(from + i));
  return {i < count ? from[i] : 0, i + 1 < count ? from[i + 1] : 0, i + 2 < count ? from[i + 2] : 0, 0};
}

// Turns a step's products into running sums. Bit i of `heads` says that the lane's entry i starts a row. `carry` is the
// running sum before the step, and the one after it is returned.
__device__ float scan_segments(float (&sums)[per_lane], unsigned heads, float carry) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 1; i < per_lane; ++i) {
    if ((heads >> i & 1) == 0) sums[i] += sums[i - 1];
  }
  // The lane's last sum takes in those of the lanes to its left, as far as the nearest that has a head.
  const int reach = __clz((__ballot_sync(all_lanes, heads != 0) | 1) << (31 - lane));
  float last = sums[per_lane - 1] + (lane == 0 && heads == 0 ? carry : 0);
#pragma unroll
  for (int distance = 1; distance < 32; distance *= 2) {
    const float left = __shfl_up_sync(all_lanes, last, distance);
    if (distance <= reach) last += left;
  }
  const float left = __shfl_up_sync(all_lanes, last, 1);
#pragma unroll
  for (int i = 0; i < per_lane; ++i) {
    if (heads % (2U << i) == 0) sums[i] += lane == 0 ? carry : left;
  }
  return __shfl_sync(all_lanes, last, 31);
}

__global__ void __launch_bounds__(threads, 4)
    multiply(Rows rows, const int* __restrict__ columns, const float* __restrict__ values, const float* __restrict__ x,
             float* __restrict__ y, int entries) {
  __shared__ __align__(16) float all_sums[warps][loads][32][4];
  __shared__ unsigned all_heads[warps][32];
  const int lane = threadIdx.x % 32;
  const int warp = threadIdx.x / 32;
  const int begin = (blockIdx.x * warps + warp) * per_tile;
  const int end = min(entries, begin + per_tile);
  if (begin >= end) return;

  int4 at[loads];
  float4 by[loads];
  const auto fetch = [&](int first) {
#pragma unroll
    for (int load = 0; load < loads; ++load) {
      at[load] = load_four<int4>(columns, first + lane * per_lane + 4 * load, entries);
      by[load] = load_four<float4>(values, first + lane * per_lane + 4 * load, entries);
    }
  };
  fetch(begin);
  int row = first_rows[begin / per_tile];  // the first that has not ended
  float carry = 0;
  all_heads[warp][lane] = 0;
  __syncwarp();

  for (int first = begin; first < end; first += per_step) {
    const Range nearest = rows.range(row + lane, first);
    float sums[per_lane];
#pragma unroll
    for (int load = 0; load < loads; ++load) {
      sums[4 * load] = by[load].x * x[at[load].x];
      sums[4 * load + 1] = by[load].y * x[at[load].y];
      sums[4 * load + 2] = by[load].z * x[at[load].z];
      sums[4 * load + 3] = by[load].w * x[at[load].w];
    }
    const bool last_step = first + per_step >= end;
    if (!last_step) fetch(first + per_step);

    // The lanes take 32 rows at a time, here to mark the heads and below to store the results.
    Range own = nearest;
    for (int next = row + 32;; own = rows.range(next + lane, first), next += 32) {
      const unsigned head = own.start;
      if (head < per_step) atomicOr(&all_heads[warp][head / per_lane], 1U << head % per_lane);
      if (__any_sync(all_lanes, own.end >= per_step) || next >= rows.count) break;
    }
    __syncwarp();
    carry = scan_segments(sums, all_heads[warp][lane], carry);
    all_heads[warp][lane] = 0;
#pragma unroll
    for (int load = 0; load < loads; ++load) {
      *reinterpret_cast<float4*>(all_sums[warp][load][lane]) =
          make_float4(sums[4 * load], sums[4 * load + 1], sums[4 * load + 2], sums[4 * load + 3]);
    }
    __syncwarp();

    for (own = nearest;; own = rows.range(row + lane, first)) {
      const bool goes_on = own.end > per_step;
      if (own.start < min(own.end, per_step) && (!goes_on || last_step)) {
        const unsigned last = min(own.end, per_step) - 1;
        const float sum = all_sums[warp][last % per_lane / 4][last / per_lane][last % 4];
        if (goes_on || first + own.start < begin) {
          atomicAdd(&y[row + lane], sum);
        } else {
          y[row + lane] = sum;
        }
      }
      const unsigned left_over = __ballot_sync(all_lanes, goes_on || row + lane >= rows.count);
      row += left_over == 0 ? 32 : __ffs(left_over) - 1;
      if (left_over != 0) break;
    }
  }
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int entries) {
  constexpr int rows_per_block = rows_per_thread * threads;
  constexpr int per_block = warps * per_tile;
  find_first_rows<<<(rows + rows_per_block - 1) / rows_per_block, threads>>>({row_starts, rows}, y);
  multiply<<<(entries + per_block - 1) / per_block, threads>>>({row_starts, rows}, columns, values, x, y, entries);
}
