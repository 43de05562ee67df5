// Beyond the course: a tile also adds its sum to that of its group of 128 tiles. Then all that lies before a tile is
// in some groups' sums and in those of a few tiles, and the block's threads read these all at once. In look_back.cu one
// warp walks back through hundreds of running tiles, 32 at a time, while the others wait.
//
//   groups   |      0      |      1      |      2
//   tiles    | 0  1  …  127| 128  …  255 | 256  257  258      before tile 258: groups 0 and 1, tiles 256 and 257
#include "scan.h"

constexpr int threads = 256;
constexpr int warps = threads / 32;
constexpr int loads = 8;
constexpr int per_tile = 4 * loads * threads;
constexpr int per_group = 128;
constexpr int most_tiles = (1U << 31) / per_tile;
constexpr unsigned all_lanes = 0xffffffff;

// A count of tiles above their sum. They share one word, so they arrive together, with no fence.
using State = unsigned long long;
constexpr State one_tile = State{1} << 48;

// The first word hands out the tiles, so that a tile's predecessors have all begun. Then come the tiles' states, and
// then the groups'.
__device__ State board[1 + most_tiles + most_tiles / per_group];

// Unsigned, since a sum of some of the tiles may wrap round.
__device__ unsigned inclusive_in_warp(unsigned own) {
  for (int distance = 1; distance < 32; distance *= 2) {
    const unsigned left = __shfl_up_sync(all_lanes, own, distance);
    if (threadIdx.x % 32 >= distance) own += left;
  }
  return own;
}

__device__ unsigned warp_sum(unsigned own) {
  for (int distance = 16; distance > 0; distance /= 2) own += __shfl_xor_sync(all_lanes, own, distance);
  return own;
}

template <bool whole>
__device__ uint4 load_four(const int* __restrict__ in, int i, int n) {
  if (whole) return *reinterpret_cast<const uint4*>(in + i);
  return make_uint4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, i + 3 < n ? in[i + 3] : 0);
}

template <bool whole>
__device__ void store_four(int* __restrict__ out, int i, int n, uint4 four) {
  if (whole) {
    *reinterpret_cast<uint4*>(out + i) = four;
    return;
  }
  if (i < n) out[i] = four.x;
  if (i + 1 < n) out[i + 1] = four.y;
  if (i + 2 < n) out[i + 2] = four.z;
  if (i + 3 < n) out[i + 3] = four.w;
}

// Publishes the tile's sum, which only the last thread needs to know. Returns this thread's share of what lies before.
__device__ unsigned exchange_sums(int tile, unsigned sum) {
  volatile State* const tiles = board + 1;
  State* const groups = board + 1 + gridDim.x;
  const int group = tile / per_group;
  if (threadIdx.x == threads - 1) {
    tiles[tile] = one_tile | sum;
    atomicAdd(&groups[group], one_tile | sum);
  }
  unsigned share = 0;
  for (int i = threadIdx.x; i < group + tile % per_group; i += threads) {
    const volatile State* const from = i < group ? groups + i : tiles + group * per_group + (i - group);
    const State complete = i < group ? per_group * one_tile : one_tile;
    State state = 0;
    while ((state = *from) < complete) __nanosleep(200);
    share += static_cast<unsigned>(state);
  }
  return share;
}

template <bool whole>
__device__ void scan_tile(const int* __restrict__ in, int* __restrict__ out, int n, int tile) {
  __shared__ unsigned of_warp[warps];
  __shared__ unsigned shares[warps];
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const int first = tile * per_tile + 4 * (warp * loads * 32 + lane);
  uint4 fours[loads];
#pragma unroll
  for (int load = 0; load < loads; ++load) fours[load] = load_four<whole>(in, first + 128 * load, n);
  unsigned in_warp = 0;
#pragma unroll
  for (const uint4& four : fours) in_warp += four.x + four.y + four.z + four.w;
  in_warp = warp_sum(in_warp);
  if (lane == 0) of_warp[warp] = in_warp;
  __syncthreads();
  unsigned start = 0;
  for (int other = 0; other < warps; ++other) start += other < warp ? of_warp[other] : 0;
  const unsigned share = warp_sum(exchange_sums(tile, start + in_warp));
  if (lane == 0) shares[warp] = share;
  __syncthreads();
  for (const unsigned each : shares) start += each;
#pragma unroll
  for (int load = 0; load < loads; ++load) {
    const uint4 four = fours[load];
    const unsigned own = four.x + four.y + four.z + four.w;
    const unsigned inclusive = inclusive_in_warp(own);
    const unsigned before = start + (inclusive - own);
    store_four<whole>(out, first + 128 * load, n,
                      make_uint4(before, before + four.x, before + four.x + four.y, before + (own - four.w)));
    start += __shfl_sync(all_lanes, inclusive, 31);
  }
}

__global__ void __launch_bounds__(threads) scan_tiles(const int* __restrict__ in, int* __restrict__ out, int n) {
  __shared__ int tile;
  if (threadIdx.x == 0) tile = atomicAdd(board, 1);
  __syncthreads();
  if (tile < n / per_tile) {
    scan_tile<true>(in, out, n, tile);
  } else {
    scan_tile<false>(in, out, n, tile);
  }
}

void exclusive_scan(const int* in, int* out, int n) {
  const int tiles = (n + per_tile - 1) / per_tile;
  const int groups = (tiles + per_group - 1) / per_group;
  void* address = nullptr;
  WARPLAB_CUDA_CHECK(cudaGetSymbolAddress(&address, board));
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(address, 0, (1 + tiles + groups) * sizeof(State)));
  scan_tiles<<<tiles, threads>>>(in, out, n);
}
