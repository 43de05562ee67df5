// make_int2, make_float4 and their kin.
#pragma once
#include "vector_types.h"

#define WARPLAB_MAKE_VECTORS(name, T)                                             \
  WARPLAB_HOST_DEVICE name##1 make_##name##1(T x) { return {x}; }                 \
  WARPLAB_HOST_DEVICE name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  WARPLAB_HOST_DEVICE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  WARPLAB_HOST_DEVICE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

#define WARPLAB_MAKE_WIDE_VECTORS(name, T)                                                        \
  WARPLAB_HOST_DEVICE name##4_16a make_##name##4_16a(T x, T y, T z, T w) { return {x, y, z, w}; } \
  WARPLAB_HOST_DEVICE name##4_32a make_##name##4_32a(T x, T y, T z, T w) { return {x, y, z, w}; }

WARPLAB_FOR_ELEMENTS(WARPLAB_MAKE_VECTORS)
WARPLAB_FOR_WIDE_ELEMENTS(WARPLAB_MAKE_WIDE_VECTORS)

#undef WARPLAB_MAKE_VECTORS
#undef WARPLAB_MAKE_WIDE_VECTORS
