// The vector types, with the alignment that they have on a device.
#pragma once
#include "marks.h"

#define EMU_VECTORS(name, T)                                             \
  struct name##1 {                                                       \
    T x;                                                                 \
  };                                                                     \
  struct alignas(2 * sizeof(T)) name##2 {                                \
    T x, y;                                                              \
  };                                                                     \
  struct name##3 {                                                       \
    T x, y, z;                                                           \
  };                                                                     \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {           \
    T x, y, z, w;                                                        \
  };                                                                     \
  EMU_INLINE name##1 make_##name##1(T x) { return {x}; }                 \
  EMU_INLINE name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  EMU_INLINE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  EMU_INLINE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

EMU_VECTORS(char, signed char)
EMU_VECTORS(uchar, unsigned char)
EMU_VECTORS(short, short)
EMU_VECTORS(ushort, unsigned short)
EMU_VECTORS(int, int)
EMU_VECTORS(uint, unsigned)
EMU_VECTORS(long, long)
EMU_VECTORS(ulong, unsigned long)
EMU_VECTORS(longlong, long long)
EMU_VECTORS(ulonglong, unsigned long long)
EMU_VECTORS(float, float)
EMU_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;

  EMU_INLINE constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  EMU_INLINE constexpr dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {}
  EMU_INLINE constexpr operator uint3() const { return {x, y, z}; }
};

// Since these are const, g++ does not instrument reads of them. The runtime defines them without the const.
extern const uint3 threadIdx;
extern const uint3 blockIdx;
extern const dim3 blockDim;
extern const dim3 gridDim;
constexpr int warpSize = 32;
