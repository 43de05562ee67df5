// Reductions over a group within a warp. Every thread gets the result.
#pragma once
#include "scan.h"

namespace cooperative_groups {

template <unsigned threads, class Parent, class Value, class Operation>
WARPLAB_DEVICE Value reduce(const thread_block_tile<threads, Parent>& tile, Value value, Operation operation) {
#pragma unroll
  for (unsigned bit = threads / 2; bit > 0; bit /= 2) value = operation(value, tile.shfl_xor(value, bit));
  return value;
}

template <class Value, class Operation>
WARPLAB_DEVICE Value reduce(const coalesced_group& group, Value value, Operation operation) {
  return group.shfl(inclusive_scan(group, value, operation), group.num_threads() - 1);
}

}  // namespace cooperative_groups
