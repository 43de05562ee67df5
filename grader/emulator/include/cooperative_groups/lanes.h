// The groups within one warp: tiles, which are runs of lanes, and coalesced groups, which are any set of them.
#pragma once
#include "blocks.h"

namespace cooperative_groups {

WARPLAB_DEVICE unsigned __lane() { return __nvvm_read_ptx_sreg_laneid(); }

// `Lanes` gives __mask(), thread_rank(), num_threads(), __lane_of(rank), and __by_rank(a mask of lanes).
template <class Lanes>
class __LaneGroup {
 public:
  WARPLAB_DEVICE void sync() const { __syncwarp(lanes().__mask()); }
  WARPLAB_DEVICE int any(int condition) const { return __any_sync(lanes().__mask(), condition); }
  WARPLAB_DEVICE int all(int condition) const { return __all_sync(lanes().__mask(), condition); }
  WARPLAB_DEVICE unsigned ballot(int condition) const {
    return lanes().__by_rank(__ballot_sync(lanes().__mask(), condition));
  }

  template <class Value>
  WARPLAB_DEVICE unsigned match_any(Value value) const {
    return lanes().__by_rank(__match_any_sync(lanes().__mask(), value));
  }

  template <class Value>
  WARPLAB_DEVICE unsigned match_all(Value value, int& all_equal) const {
    return lanes().__by_rank(__match_all_sync(lanes().__mask(), value, &all_equal));
  }

  template <class Value>
  WARPLAB_DEVICE Value shfl(Value value, int rank) const {
    struct {
      unsigned words[(sizeof(Value) + 3) / 4];
    } parts{};
    const int lane = lanes().__lane_of(static_cast<unsigned>(rank) % lanes().num_threads());
    memcpy(&parts, &value, sizeof value);
#pragma unroll
    for (unsigned& word : parts.words) word = __shfl_sync(lanes().__mask(), word, lane);
    memcpy(&value, &parts, sizeof value);
    return value;
  }

  // A thread with no partner keeps its own value.
  template <class Value>
  WARPLAB_DEVICE Value shfl_up(Value value, unsigned distance) const {
    const unsigned rank = lanes().thread_rank();
    return shfl(value, distance <= rank ? rank - distance : rank);
  }

  template <class Value>
  WARPLAB_DEVICE Value shfl_down(Value value, unsigned distance) const {
    const unsigned rank = lanes().thread_rank();
    return shfl(value, rank + distance < lanes().num_threads() ? rank + distance : rank);
  }

 private:
  WARPLAB_DEVICE const Lanes& lanes() const { return static_cast<const Lanes&>(*this); }
};

class coalesced_group : public __LaneGroup<coalesced_group> {
 public:
  WARPLAB_DEVICE explicit coalesced_group(unsigned mask, unsigned meta_rank = 0, unsigned meta_size = 1)
      : mask_(mask), meta_rank_(meta_rank), meta_size_(meta_size) {}

  WARPLAB_DEVICE unsigned thread_rank() const { return __popc(mask_ & ((1U << __lane()) - 1)); }
  WARPLAB_DEVICE unsigned num_threads() const { return __popc(mask_); }
  WARPLAB_DEVICE unsigned size() const { return num_threads(); }
  WARPLAB_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  WARPLAB_DEVICE unsigned meta_group_size() const { return meta_size_; }

  WARPLAB_DEVICE unsigned __mask() const { return mask_; }
  WARPLAB_DEVICE unsigned __lane_of(unsigned rank) const { return __fns(mask_, 0, rank + 1); }
  WARPLAB_DEVICE unsigned __by_rank(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rank = 0; rank < num_threads(); ++rank) ranks |= (lanes >> __lane_of(rank) & 1) << rank;
    return ranks;
  }

 private:
  unsigned mask_, meta_rank_, meta_size_;
};

template <unsigned threads, class Parent = void>
class thread_block_tile;

template <unsigned threads>
class thread_block_tile<threads, void> : public __LaneGroup<thread_block_tile<threads>> {
  static_assert(threads <= 32, "needs the CUDA Toolkit: a tile of more than a warp");
  static_assert(threads != 0 && (threads & (threads - 1)) == 0, "a tile's size must be a power of two");

 public:
  WARPLAB_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size)
      : meta_rank_(meta_rank), meta_size_(meta_size) {}

  static WARPLAB_DEVICE unsigned thread_rank() { return __lane() % threads; }
  static WARPLAB_HOST_DEVICE constexpr unsigned num_threads() { return threads; }
  static WARPLAB_HOST_DEVICE constexpr unsigned size() { return threads; }
  WARPLAB_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  WARPLAB_DEVICE unsigned meta_group_size() const { return meta_size_; }

  template <class Value>
  WARPLAB_DEVICE Value shfl_xor(Value value, unsigned bits) const {
    return this->shfl(value, thread_rank() ^ bits);
  }

  static WARPLAB_DEVICE unsigned __mask() { return ~0U >> (32 - threads) << __lane_of(0); }
  static WARPLAB_DEVICE unsigned __lane_of(unsigned rank) { return __lane() / threads * threads + rank; }
  static WARPLAB_DEVICE unsigned __by_rank(unsigned lanes) { return (lanes & __mask()) >> __lane_of(0); }

 private:
  unsigned meta_rank_, meta_size_;
};

template <unsigned threads, class Parent>
class thread_block_tile : public thread_block_tile<threads> {
 public:
  using thread_block_tile<threads>::thread_block_tile;
};

template <unsigned threads, class Parent>
WARPLAB_DEVICE thread_block_tile<threads, Parent> tiled_partition(const Parent& parent) {
  return {parent.thread_rank() / threads, (parent.num_threads() + threads - 1) / threads};
}

WARPLAB_DEVICE thread_block_tile<1> this_thread() { return {thread_block::thread_rank(), thread_block::num_threads()}; }

WARPLAB_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

WARPLAB_DEVICE coalesced_group tiled_partition(const coalesced_group& parent, unsigned threads) {
  const unsigned tile = parent.thread_rank() / threads;
  unsigned mask = 0;
  for (unsigned rank = tile * threads; rank < (tile + 1) * threads && rank < parent.num_threads(); ++rank)
    mask |= 1U << parent.__lane_of(rank);
  return coalesced_group(mask, tile, (parent.num_threads() + threads - 1) / threads);
}

template <class Lanes, class Label>
WARPLAB_DEVICE coalesced_group labeled_partition(const Lanes& parent, Label label) {
  const unsigned mask = __match_any_sync(parent.__mask(), (unsigned long long)label);
  const unsigned leader = __ffs(mask) - 1;
  const unsigned leaders = __ballot_sync(parent.__mask(), __lane() == leader);
  return coalesced_group(mask, __popc(leaders & ((1U << leader) - 1)), __popc(leaders));
}

template <class Lanes>
WARPLAB_DEVICE coalesced_group binary_partition(const Lanes& parent, bool condition) {
  const unsigned chosen = __ballot_sync(parent.__mask(), condition) & parent.__mask();
  if (chosen == 0 || chosen == parent.__mask()) return coalesced_group(parent.__mask());
  return coalesced_group(condition ? chosen : parent.__mask() ^ chosen, condition, 2);
}

}  // namespace cooperative_groups
