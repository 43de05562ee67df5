// The solutions that CMakeLists.txt compiles into namespaces of their own.
#pragma once
#include "hevc.h"
#include "matmul.h"

using Transform = decltype(hevc_transform_add);

#define WARPLAB_HEVC_RUNG(space) \
  namespace space {              \
  Transform hevc_transform_add;  \
  Transform hevc_prepare;        \
  void hevc_release();           \
  }

WARPLAB_HEVC_RUNG(hevc_32::two_products)
WARPLAB_HEVC_RUNG(hevc_32::butterflies)
WARPLAB_HEVC_RUNG(hevc_32::tensor_cores)
WARPLAB_HEVC_RUNG(hevc_small::two_products)
WARPLAB_HEVC_RUNG(hevc_small::butterflies)
WARPLAB_HEVC_RUNG(hevc_small::tensor_cores)
WARPLAB_HEVC_RUNG(hevc_transfer::allocate_and_copy)
WARPLAB_HEVC_RUNG(hevc_transfer::pinned_once)
WARPLAB_HEVC_RUNG(hevc_transfer::zero_copy)

namespace matmul_naive::coalesced {
decltype(::matmul) matmul;
}
