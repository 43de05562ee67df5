// The kernels and variables that nvcc's code has registered, by their addresses on the host.
#pragma once
#include "grader/protocol/orders.h"

namespace warplab::stand_in {

// Both are 0, which the device knows nothing by, for any other address.
orders::Handle kernel_at(const void* stub);
orders::Handle variable_at(const void* shadow);

}  // namespace warplab::stand_in
