#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {

#define EMU_GROUP_OPERATION(name, result)                      \
  template <class T>                                           \
  struct name {                                                \
    EMU_INLINE T operator()(T a, T b) const { return result; } \
  };

EMU_GROUP_OPERATION(plus, a + b)
EMU_GROUP_OPERATION(less, b < a ? b : a)
EMU_GROUP_OPERATION(greater, a < b ? b : a)
EMU_GROUP_OPERATION(bit_and, a& b)
EMU_GROUP_OPERATION(bit_or, a | b)
EMU_GROUP_OPERATION(bit_xor, a ^ b)

template <unsigned lanes, class Parent, class T, class Operation>
EMU_INLINE T reduce(const thread_block_tile<lanes, Parent>& tile, T value, Operation operation) {
  for (unsigned distance = lanes / 2; distance > 0; distance /= 2)
    value = operation(value, tile.shfl_xor(value, distance));
  return value;
}

}  // namespace cooperative_groups
