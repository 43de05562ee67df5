// The block, its tiles of up to a warp, and the grid's ranks.
#pragma once
#include "emu/launch.h"
#include "emu/warp.h"

namespace cooperative_groups {

// A block, or a tile of it.
class thread_group {
 public:
  EMU_INLINE explicit thread_group(unsigned tile_size = 0) : tile_size_(tile_size) {}

  EMU_INLINE unsigned size() const { return tile_size_ == 0 ? block_size() : tile_size_; }
  EMU_INLINE unsigned num_threads() const { return size(); }
  EMU_INLINE unsigned thread_rank() const { return block_rank() % size(); }
  EMU_INLINE void sync() const { tile_size_ == 0 ? __syncthreads() : __syncwarp(mask()); }

 protected:
  EMU_INLINE static unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
  EMU_INLINE static unsigned block_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  EMU_INLINE unsigned first_lane() const { return block_rank() % 32 - thread_rank(); }
  EMU_INLINE unsigned mask() const { return ~0U >> (32 - tile_size_) << first_lane(); }

 private:
  unsigned tile_size_;
};

struct thread_block : thread_group {
  EMU_INLINE static dim3 group_index() { return blockIdx; }
  EMU_INLINE static dim3 thread_index() { return threadIdx; }
  EMU_INLINE static dim3 group_dim() { return blockDim; }
  EMU_INLINE static dim3 dim_threads() { return blockDim; }
};

template <unsigned lanes, class Parent = void>
class thread_block_tile : public thread_group {
 public:
  EMU_INLINE explicit thread_block_tile(const thread_group& parent) : thread_group(lanes), parent_size_(parent.size()) {
    if (lanes > 32) emu::wide_tile();
  }

  EMU_INLINE static constexpr unsigned size() { return lanes; }
  EMU_INLINE static constexpr unsigned num_threads() { return lanes; }
  EMU_INLINE unsigned meta_group_rank() const { return block_rank() % parent_size_ / lanes; }
  EMU_INLINE unsigned meta_group_size() const { return (parent_size_ + lanes - 1) / lanes; }
  EMU_INLINE int any(int predicate) const { return __any_sync(mask(), predicate); }
  EMU_INLINE int all(int predicate) const { return __all_sync(mask(), predicate); }
  EMU_INLINE unsigned ballot(int predicate) const { return __ballot_sync(mask(), predicate) >> first_lane(); }

#define EMU_TILE_SHUFFLE(name)                          \
  template <class T>                                    \
  EMU_INLINE T name(T value, int lane) const {          \
    return __##name##_sync(mask(), value, lane, lanes); \
  }
  EMU_TILE_SHUFFLE(shfl)
  EMU_TILE_SHUFFLE(shfl_up)
  EMU_TILE_SHUFFLE(shfl_down)
  EMU_TILE_SHUFFLE(shfl_xor)

 private:
  unsigned parent_size_;
};

struct grid_group {
  EMU_INLINE static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  EMU_INLINE static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  EMU_INLINE static unsigned long long size() { return num_blocks() * thread_group().size(); }
  EMU_INLINE static unsigned long long num_threads() { return size(); }
  EMU_INLINE static unsigned long long thread_rank() {
    return block_rank() * thread_group().size() + thread_group().thread_rank();
  }
  EMU_INLINE static void sync() { emu::grid_sync(); }
};

EMU_INLINE thread_block this_thread_block() { return thread_block(); }
EMU_INLINE grid_group this_grid() { return {}; }
EMU_INLINE thread_group tiled_partition(const thread_group&, unsigned lanes) { return thread_group(lanes); }

template <unsigned lanes>
EMU_INLINE thread_block_tile<lanes> tiled_partition(const thread_group& parent) {
  return thread_block_tile<lanes>(parent);
}

template <class Group>
EMU_INLINE void sync(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
