// CUDA's min and max. They are overloads and not templates, so min(size_t, int) is ambiguous here as it is for nvcc.
#pragma once
#include "standard_library.h"

#define WARPLAB_MIN_MAX(min, max, Result, Left, Right)                                      \
  WARPLAB_HOST_DEVICE Result min(Left x, Right y) { return (Result)x < (Result)y ? x : y; } \
  WARPLAB_HOST_DEVICE Result max(Left x, Right y) { return (Result)x > (Result)y ? x : y; }

#define WARPLAB_INTEGER_MIN_MAX(T)                              \
  WARPLAB_MIN_MAX(min, max, T, T, T)                            \
  WARPLAB_MIN_MAX(min, max, unsigned T, unsigned T, unsigned T) \
  WARPLAB_MIN_MAX(min, max, unsigned T, T, unsigned T)          \
  WARPLAB_MIN_MAX(min, max, unsigned T, unsigned T, T)

#define WARPLAB_FLOAT_MIN_MAX(Result, Left, Right)                                       \
  WARPLAB_HOST_DEVICE Result min(Left x, Right y) { return fmin(Result(x), Result(y)); } \
  WARPLAB_HOST_DEVICE Result max(Left x, Right y) { return fmax(Result(x), Result(y)); }

WARPLAB_INTEGER_MIN_MAX(int)
WARPLAB_INTEGER_MIN_MAX(long)
WARPLAB_INTEGER_MIN_MAX(long long)
WARPLAB_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
WARPLAB_MIN_MAX(llmin, llmax, long long, long long, long long)
WARPLAB_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
WARPLAB_FLOAT_MIN_MAX(float, float, float)
WARPLAB_FLOAT_MIN_MAX(double, double, double)
WARPLAB_FLOAT_MIN_MAX(double, float, double)
WARPLAB_FLOAT_MIN_MAX(double, double, float)

#undef WARPLAB_MIN_MAX
#undef WARPLAB_INTEGER_MIN_MAX
#undef WARPLAB_FLOAT_MIN_MAX
