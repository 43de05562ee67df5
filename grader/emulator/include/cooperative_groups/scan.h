// Prefix sums over a group within a warp.
#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {

#define WARPLAB_OPERATION(name, formula)                                        \
  template <class Value>                                                        \
  struct name {                                                                 \
    WARPLAB_DEVICE Value operator()(Value x, Value y) const { return formula; } \
  };

WARPLAB_OPERATION(plus, x + y)
WARPLAB_OPERATION(less, y < x ? y : x)
WARPLAB_OPERATION(greater, x < y ? y : x)
WARPLAB_OPERATION(bit_and, x& y)
WARPLAB_OPERATION(bit_or, x | y)
WARPLAB_OPERATION(bit_xor, x ^ y)

#undef WARPLAB_OPERATION

template <class Group, class Value, class Operation = plus<Value>>
WARPLAB_DEVICE Value inclusive_scan(const Group& group, Value value, Operation operation = {}) {
  for (unsigned distance = 1; distance < group.num_threads(); distance *= 2) {
    const Value earlier = group.shfl_up(value, distance);
    if (distance <= group.thread_rank()) value = operation(earlier, value);
  }
  return value;
}

template <class Group, class Value, class Operation = plus<Value>>
WARPLAB_DEVICE Value exclusive_scan(const Group& group, Value value, Operation operation = {}) {
  const Value earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
  return group.thread_rank() == 0 ? Value{} : earlier;
}

}  // namespace cooperative_groups
