// Beyond the course: a block works on three tiles at once (software pipelining). In group_sums.cu it publishes a tile's
// sum and at once asks for its neighbours', which have not arrived; meanwhile it loads nothing. Here it asks a step
// later.
//
//   step        s        s + 1                s + 2
//   one tile    load     add up and publish   learn what lies before, scan and store
//
// Blocks take the tiles in turn and wait for each other, so all must be running. A cooperative launch promises that.
#include <algorithm>

#include "async_copy.h"
#include "scan.h"

constexpr int threads = 256;
constexpr int warps = threads / 32;
constexpr int loads = 4;
constexpr int per_tile = 4 * loads * threads;
constexpr int stages = 3;
constexpr int per_group = 128;
constexpr int most_tiles = (1U << 31) / per_tile;
constexpr unsigned all_lanes = 0xffffffff;

// A count of tiles above their sum. They share one word, so they arrive together, with no fence.
using State = unsigned long long;
constexpr State one_tile = State{1} << 48;

// The tiles' states, and then the groups'.
__device__ State board[most_tiles + most_tiles / per_group];

// A thread uses only its own cells, so the ring needs no barrier.
using Stage = uint4[loads][threads];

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

__device__ int index_of(int tile, int load) {
  return tile * per_tile + 4 * ((threadIdx.x / 32 * loads + load) * 32 + threadIdx.x % 32);
}

__device__ void start_loading(const int* __restrict__ in, int n, int tile, Stage& stage) {
#pragma unroll
  for (int load = 0; load < loads; ++load) {
    const int i = index_of(tile, load);
    uint4& four = stage[load][threadIdx.x];
    if (i + 4 <= n) {
      warplab::start_copy(&four, reinterpret_cast<const uint4*>(in + i));
    } else {
      four = make_uint4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
    }
  }
}

__device__ unsigned thread_sum(const Stage& stage) {
  unsigned sum = 0;
#pragma unroll
  for (int load = 0; load < loads; ++load) {
    const uint4 four = stage[load][threadIdx.x];
    sum += four.x + four.y + four.z + four.w;
  }
  return sum;
}

__device__ void publish(int tile, int tiles, unsigned sum) {
  static_cast<volatile State*>(board)[tile] = one_tile | sum;
  atomicAdd(&board[tiles + tile / per_group], one_tile | sum);
}

// This thread's share of the sum of all tiles before this one.
__device__ unsigned share_before(int tile, int tiles) {
  const int group = tile / per_group;
  unsigned share = 0;
  for (int i = threadIdx.x; i < group + tile % per_group; i += threads) {
    const volatile State* const from = board + (i < group ? tiles + i : group * per_group + (i - group));
    const State complete = i < group ? per_group * one_tile : one_tile;
    State state = 0;
    while ((state = *from) < complete) continue;
    share += static_cast<unsigned>(state);
  }
  return share;
}

// `start` is the sum of all that lies before the warp's part of the tile.
__device__ void scan_and_store(int* __restrict__ out, int n, int tile, const Stage& stage, unsigned start) {
#pragma unroll
  for (int load = 0; load < loads; ++load) {
    const uint4 four = stage[load][threadIdx.x];
    const unsigned own = four.x + four.y + four.z + four.w;
    const unsigned inclusive = inclusive_in_warp(own);
    const unsigned before = start + (inclusive - own);
    const uint4 sums = make_uint4(before, before + four.x, before + four.x + four.y, before + (own - four.w));
    start += __shfl_sync(all_lanes, inclusive, 31);
    const int i = index_of(tile, load);
    if (i + 4 <= n) {
      *reinterpret_cast<uint4*>(out + i) = sums;
    } else {
      if (i < n) out[i] = sums.x;
      if (i + 1 < n) out[i + 1] = sums.y;
      if (i + 2 < n) out[i + 2] = sums.z;
    }
  }
}

__global__ void __launch_bounds__(threads, 4)
    scan_tiles(const int* __restrict__ in, int* __restrict__ out, int n, int tiles) {
  extern __shared__ __align__(128) Stage ring[];
  __shared__ unsigned of_warp[warps];
  __shared__ unsigned shares[warps];
  const int warp = threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  const int blocks = gridDim.x;
  const auto exists = [&](int tile) { return tile >= 0 && tile < tiles; };
  unsigned earlier_warps = 0;  // their sum, in the tile that is stored next
  for (int step = 0, loaded = blockIdx.x; loaded - 2 * blocks < tiles; ++step, loaded += blocks) {
    const int summed = loaded - blocks;
    const int stored = loaded - 2 * blocks;
    if (exists(loaded)) start_loading(in, n, loaded, ring[step % stages]);
    warplab::end_batch();
    warplab::wait_for_batches<1>();

    const unsigned in_warp = warp_sum(exists(summed) ? thread_sum(ring[(step + 2) % stages]) : 0);
    if (lane == 0) of_warp[warp] = in_warp;
    __syncthreads();
    unsigned start = earlier_warps;
    earlier_warps = 0;
    for (int other = 0; other < warps; ++other) earlier_warps += other < warp ? of_warp[other] : 0;
    if (exists(summed) && threadIdx.x == threads - 1) publish(summed, tiles, earlier_warps + in_warp);

    const unsigned share = warp_sum(exists(stored) ? share_before(stored, tiles) : 0);
    if (lane == 0) shares[warp] = share;
    __syncthreads();
    for (const unsigned each : shares) start += each;
    if (exists(stored)) scan_and_store(out, n, stored, ring[(step + 1) % stages], start);
  }
}

constexpr int ring_bytes = stages * sizeof(Stage);

int blocks_at_once() {
  int multiprocessors = 0;
  int on_each = 0;
  WARPLAB_CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  WARPLAB_CUDA_CHECK(cudaFuncSetAttribute(scan_tiles, cudaFuncAttributeMaxDynamicSharedMemorySize, ring_bytes));
  WARPLAB_CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&on_each, scan_tiles, threads, ring_bytes));
  return multiprocessors * on_each;
}

void exclusive_scan(const int* in, int* out, int n) {
  static const int most_blocks = blocks_at_once();
  int tiles = (n + per_tile - 1) / per_tile;
  const int groups = (tiles + per_group - 1) / per_group;
  void* address = nullptr;
  WARPLAB_CUDA_CHECK(cudaGetSymbolAddress(&address, board));
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(address, 0, (tiles + groups) * sizeof(State)));
  void* arguments[] = {&in, &out, &n, &tiles};
  WARPLAB_CUDA_CHECK(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(scan_tiles), std::min(tiles, most_blocks),
                                                 threads, arguments, ring_bytes));
}
