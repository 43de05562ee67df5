// Groups of threads that can wait for each other: the grid, a block, and sets of a warp's lanes.
#pragma once
// The toolkit's header brings the standard ones and the small floats too, and files rely on that.
#include <cassert>
#include <cfloat>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "cooperative_groups/blocks.h"
#include "cooperative_groups/lanes.h"
#include "cuda_bf16.h"

namespace cooperative_groups {

// Any group but the grid, with its kind known only when the kernel runs.
class thread_group {
 public:
  WARPLAB_DEVICE thread_group(const thread_block&) {}
  template <class Lanes>
  WARPLAB_DEVICE thread_group(const __LaneGroup<Lanes>& lanes) : mask_(static_cast<const Lanes&>(lanes).__mask()) {}

  WARPLAB_DEVICE void sync() const { mask_ == 0 ? __syncthreads() : __syncwarp(mask_); }
  WARPLAB_DEVICE unsigned long long num_threads() const {
    return mask_ == 0 ? thread_block::num_threads() : __popc(mask_);
  }
  WARPLAB_DEVICE unsigned long long size() const { return num_threads(); }
  WARPLAB_DEVICE unsigned long long thread_rank() const {
    return mask_ == 0 ? thread_block::thread_rank() : coalesced_group(mask_).thread_rank();
  }

  friend WARPLAB_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned threads) {
    return tiled_partition(coalesced_group(parent.mask_ == 0 ? ~0U : parent.mask_), threads);
  }

 private:
  unsigned mask_ = 0;  // 0 for the block
};

__device__ thread_group tiled_partition(const thread_group& parent, unsigned threads);

template <class Group>
WARPLAB_DEVICE void sync(const Group& group) {
  group.sync();
}

template <class Group>
WARPLAB_DEVICE void synchronize(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
