// The groups that span warps: a block and the grid.
#pragma once
#include "../cuda_runtime.h"

namespace cooperative_groups {

class thread_block {
 public:
  static WARPLAB_DEVICE void sync() { __syncthreads(); }
  static WARPLAB_DEVICE unsigned thread_rank() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  }
  static WARPLAB_DEVICE unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static WARPLAB_DEVICE unsigned size() { return num_threads(); }
  static WARPLAB_DEVICE dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  static WARPLAB_DEVICE dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  static WARPLAB_DEVICE dim3 dim_threads() { return {blockDim.x, blockDim.y, blockDim.z}; }
  static WARPLAB_DEVICE dim3 group_dim() { return dim_threads(); }
};

WARPLAB_DEVICE thread_block this_thread_block() { return {}; }

class grid_group {
 public:
  // False unless the launch was cooperative.
  static WARPLAB_DEVICE bool is_valid() { return workspace() != nullptr; }

  // One thread of each block adds to a counter. The additions of a round come to 2³¹, so its top bit flips with the
  // last.
  static WARPLAB_DEVICE void sync() {
    if (!is_valid()) __trap();
    __syncthreads();
    if (thread_block::thread_rank() == 0) {
      constexpr unsigned top = 1U << 31;
      unsigned* const counter = &workspace()->barrier;
      const unsigned share = block_rank() == 0 ? top - (num_blocks() - 1) : 1;
      unsigned before, now;
      asm volatile("atom.add.release.gpu.u32 %0, [%1], %2;" : "=r"(before) : "l"(counter), "r"(share) : "memory");
      do {
        asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(now) : "l"(counter) : "memory");
      } while (((before ^ now) & top) == 0);
    }
    __syncthreads();
  }

  static WARPLAB_DEVICE unsigned long long block_rank() {
    return blockIdx.x + gridDim.x * (blockIdx.y + 1ULL * gridDim.y * blockIdx.z);
  }
  static WARPLAB_DEVICE unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static WARPLAB_DEVICE unsigned long long thread_rank() {
    return block_rank() * thread_block::num_threads() + thread_block::thread_rank();
  }
  static WARPLAB_DEVICE unsigned long long num_threads() { return num_blocks() * thread_block::num_threads(); }
  static WARPLAB_DEVICE unsigned long long size() { return num_threads(); }
  static WARPLAB_DEVICE dim3 block_index() { return thread_block::group_index(); }
  static WARPLAB_DEVICE dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
  static WARPLAB_DEVICE dim3 group_dim() { return dim_blocks(); }

 private:
  struct Workspace {
    unsigned size;
    unsigned barrier;
  };

  // The driver passes its address in two special registers.
  static WARPLAB_DEVICE Workspace* workspace() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1;" : "=r"(high));
    asm("mov.u32 %0, %%envreg2;" : "=r"(low));
    return reinterpret_cast<Workspace*>(static_cast<unsigned long long>(high) << 32 | low);
  }
};

WARPLAB_DEVICE grid_group this_grid() { return {}; }

}  // namespace cooperative_groups
