// One pass (decoupled look-back, after Merrill and Garland): a block publishes its tile's sum at once, and then adds up
// what the tiles before it have published. Two passes read the input twice: 12 bytes an element, against 8.
#include "scan.h"

constexpr int threads = 256;
constexpr int warps = threads / 32;
constexpr int loads = 8;
constexpr int per_tile = 4 * loads * threads;
constexpr unsigned all_lanes = 0xffffffff;

// A tile's state is a flag above a sum. They share one word, so they arrive together, with no fence.
using State = unsigned long long;
constexpr State own_sum = State{1} << 32;
constexpr State sum_from_start = State{2} << 32;

// The first word hands out the tiles. So a tile's predecessors have all begun, whatever order blocks start in.
__device__ State board[1 + (1U << 31) / per_tile];

__device__ int inclusive_in_warp(int own) {
  for (int distance = 1; distance < 32; distance *= 2) {
    const int left = __shfl_up_sync(0xffffffff, own, distance);
    if (threadIdx.x % 32 >= distance) own += left;
  }
  return own;
}

__device__ int4 load_four(const int* __restrict__ in, int i, int n) {
  if (i + 4 <= n) return *reinterpret_cast<const int4*>(in + i);
  return make_int4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

__device__ void store_four(int* __restrict__ out, int i, int n, int4 four) {
  if (i + 4 <= n) {
    *reinterpret_cast<int4*>(out + i) = four;
    return;
  }
  if (i < n) out[i] = four.x;
  if (i + 1 < n) out[i + 1] = four.y;
  if (i + 2 < n) out[i + 2] = four.z;
}

// One warp calls this. It looks at 32 tiles at a time, back to the nearest that knows its sum from the start.
__device__ int sum_before_tile(int tile, int total) {
  volatile State* const states = board + 1;
  const int lane = threadIdx.x;
  if (lane == 0) states[tile] = own_sum | static_cast<unsigned>(total);
  int before = 0;
  unsigned complete = 0;
  for (int other = tile - 1 - lane; complete == 0; other -= 32) {
    State state = sum_from_start;
    do {
      if (other >= 0) state = states[other];
    } while (__any_sync(all_lanes, state == 0));
    complete = __ballot_sync(all_lanes, state >= sum_from_start);
    const bool counts = complete == 0 || lane < __ffs(complete);
    before += __shfl_sync(all_lanes, inclusive_in_warp(counts ? static_cast<int>(state) : 0), 31);
  }
  if (lane == 0) states[tile] = sum_from_start | static_cast<unsigned>(before + total);
  return before;
}

__global__ void __launch_bounds__(threads) scan_tiles(const int* __restrict__ in, int* __restrict__ out, int n) {
  __shared__ int tile;
  __shared__ int of_warp[warps];
  if (threadIdx.x == 0) tile = atomicAdd(board, 1);
  __syncthreads();
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const int first = tile * per_tile + 4 * (warp * loads * 32 + lane);
  int4 fours[loads];
#pragma unroll
  for (int load = 0; load < loads; ++load) fours[load] = load_four(in, first + 128 * load, n);
  int in_warp = 0;
#pragma unroll
  for (int4& four : fours) {
    const int own = four.x + four.y + four.z + four.w;
    const int inclusive = inclusive_in_warp(own);
    const int start = in_warp + (inclusive - own);
    four = make_int4(start, start + four.x, start + four.x + four.y, start + (own - four.w));
    in_warp += __shfl_sync(all_lanes, inclusive, 31);
  }
  if (lane == 0) of_warp[warp] = in_warp;
  __syncthreads();
  if (warp == 0) {
    const int own = lane < warps ? of_warp[lane] : 0;
    const int inclusive = inclusive_in_warp(own);
    const int before = sum_before_tile(tile, __shfl_sync(all_lanes, inclusive, 31));
    if (lane < warps) of_warp[lane] = before + (inclusive - own);
  }
  __syncthreads();
  const int start = of_warp[warp];
#pragma unroll
  for (int load = 0; load < loads; ++load) {
    const int4 four = fours[load];
    store_four(out, first + 128 * load, n, make_int4(start + four.x, start + four.y, start + four.z, start + four.w));
  }
}

void exclusive_scan(const int* in, int* out, int n) {
  const int tiles = (n + per_tile - 1) / per_tile;
  void* address = nullptr;
  WARPLAB_CUDA_CHECK(cudaGetSymbolAddress(&address, board));
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(address, 0, (1 + tiles) * sizeof(State)));
  scan_tiles<<<tiles, threads>>>(in, out, n);
}
