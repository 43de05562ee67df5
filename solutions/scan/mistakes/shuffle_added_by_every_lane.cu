// Mistake: a lane with nobody that far to its left gets its own value back from the shuffle, and adds it.
// finding: wrong_value
// hint: gets its own value back
#include "scan.h"

constexpr int threads = 256;
constexpr int warps = threads / 32;
constexpr int per_thread = 16;
constexpr int per_tile = threads * per_thread;

__device__ int tile_sums[(1U << 31) / per_tile];  // enough for any n

__device__ int inclusive_in_warp(int own) {
  for (int distance = 1; distance < 32; distance *= 2) {
    const int left = __shfl_up_sync(0xffffffff, own, distance);
    own += left;
  }
  return own;
}

__device__ int index_of(int tile, int step) {
  return tile * per_tile + (threadIdx.x / 32 * per_thread + step) * 32 + threadIdx.x % 32;
}

__device__ int scan_tile(const int* in, int* out, int n, int tile, int start) {
  __shared__ int of_warp[warps];
  int values[per_thread];
#pragma unroll
  for (int step = 0; step < per_thread; ++step) values[step] = index_of(tile, step) < n ? in[index_of(tile, step)] : 0;
  int in_warp = 0;
#pragma unroll
  for (int step = 0; step < per_thread; ++step) {
    const int inclusive = inclusive_in_warp(values[step]);
    values[step] = in_warp + inclusive - values[step];
    in_warp += __shfl_sync(0xffffffff, inclusive, 31);
  }
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = in_warp;
  __syncthreads();
  int end = start;
  for (int warp = 0; warp < warps; ++warp) {
    if (warp == threadIdx.x / 32) start = end;
    end += of_warp[warp];
  }
#pragma unroll
  for (int step = 0; step < per_thread; ++step) {
    if (index_of(tile, step) < n) out[index_of(tile, step)] = start + values[step];
  }
  return end;
}

__global__ void add_up_tiles(const int* __restrict__ in, int n) {
  __shared__ unsigned of_warp[warps];
  unsigned own = 0;
#pragma unroll
  for (int step = 0; step < per_thread; ++step)
    own += index_of(blockIdx.x, step) < n ? in[index_of(blockIdx.x, step)] : 0;
  for (int distance = 16; distance > 0; distance /= 2) own += __shfl_down_sync(0xffffffff, own, distance);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = own;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int warp = 1; warp < warps; ++warp) own += of_warp[warp];
  tile_sums[blockIdx.x] = own;
}

__global__ void scan_tile_sums(int tiles) {
  int start = 0;
  for (int tile = 0; tile * per_tile < tiles; ++tile) {
    start = scan_tile(tile_sums, tile_sums, tiles, tile, start);
    __syncthreads();  // the next round uses the shared memory again
  }
}

__global__ void scan_tiles(const int* __restrict__ in, int* __restrict__ out, int n) {
  scan_tile(in, out, n, blockIdx.x, tile_sums[blockIdx.x]);
}

void exclusive_scan(const int* in, int* out, int n) {
  const int tiles = (n + per_tile - 1) / per_tile;
  add_up_tiles<<<tiles, threads>>>(in, n);
  scan_tile_sums<<<1, threads>>>(tiles);
  scan_tiles<<<tiles, threads>>>(in, out, n);
}
