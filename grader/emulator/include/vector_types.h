// int2, float4 and their kin, with the alignment that lets one instruction load them; and dim3.
#pragma once
#include "host_defines.h"

#define WARPLAB_VECTOR_TYPES(name, T)                          \
  struct name##1 {                                             \
    T x;                                                       \
  };                                                           \
  struct alignas(2 * sizeof(T)) name##2 {                      \
    T x, y;                                                    \
  };                                                           \
  struct name##3 {                                             \
    T x, y, z;                                                 \
  };                                                           \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { \
    T x, y, z, w;                                              \
  };

#define WARPLAB_WIDE_VECTOR_TYPES(name, T) \
  struct alignas(16) name##4_16a {         \
    T x, y, z, w;                          \
  };                                       \
  struct alignas(32) name##4_32a {         \
    T x, y, z, w;                          \
  };

#define WARPLAB_FOR_WIDE_ELEMENTS(apply)                                                                        \
  apply(long, long) apply(ulong, unsigned long) apply(longlong, long long) apply(ulonglong, unsigned long long) \
      apply(double, double)

#define WARPLAB_FOR_ELEMENTS(apply)                                                                      \
  apply(char, signed char) apply(uchar, unsigned char) apply(short, short) apply(ushort, unsigned short) \
      apply(int, int) apply(uint, unsigned) apply(float, float) WARPLAB_FOR_WIDE_ELEMENTS(apply)

WARPLAB_FOR_ELEMENTS(WARPLAB_VECTOR_TYPES)
WARPLAB_FOR_WIDE_ELEMENTS(WARPLAB_WIDE_VECTOR_TYPES)

#undef WARPLAB_VECTOR_TYPES
#undef WARPLAB_WIDE_VECTOR_TYPES

struct dim3 {
  unsigned x, y, z;

  WARPLAB_HOST_DEVICE constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  WARPLAB_HOST_DEVICE constexpr dim3(uint3 sides) : x(sides.x), y(sides.y), z(sides.z) {}
  WARPLAB_HOST_DEVICE constexpr operator uint3() const { return {x, y, z}; }
};
