// The math library for kernels. What is one instruction is that instruction. The rest are calls with libdevice's
// names, which the engine serves. Each function exists as sinf(float), sin(float) and sin(double).
#pragma once
#include "../host_defines.h"

namespace __warplab {

template <class T>
concept Number = __is_arithmetic(T);
template <class T>
concept Integer = __is_integral(T);

}  // namespace __warplab

// In `of_float` and `of_double`, the parameters are x and y.
#define WARPLAB_UNARY(Float, Double, name, of_float, of_double) \
  WARPLAB_DEVICE Float name##f(float x) { return of_float; }    \
  WARPLAB_DEVICE Float name(float x) { return of_float; }       \
  WARPLAB_DEVICE Double name(double x) { return of_double; }

#define WARPLAB_BINARY(name, of_float, of_double)                     \
  WARPLAB_DEVICE float name##f(float x, float y) { return of_float; } \
  WARPLAB_DEVICE float name(float x, float y) { return of_float; }    \
  WARPLAB_DEVICE double name(double x, double y) { return of_double; }

#define WARPLAB_LIBDEVICE extern "C" __device__ __attribute__((const, nothrow))

#define WARPLAB_CALL_1(name)                     \
  WARPLAB_LIBDEVICE float __nv_##name##f(float); \
  WARPLAB_LIBDEVICE double __nv_##name(double);  \
  WARPLAB_UNARY(float, double, name, __nv_##name##f(x), __nv_##name(x))

#define WARPLAB_CALL_2(name)                            \
  WARPLAB_LIBDEVICE float __nv_##name##f(float, float); \
  WARPLAB_LIBDEVICE double __nv_##name(double, double); \
  WARPLAB_BINARY(name, __nv_##name##f(x, y), __nv_##name(x, y))

#define WARPLAB_BUILTIN_1(name) WARPLAB_UNARY(float, double, name, __builtin_##name##f(x), __builtin_##name(x))
#define WARPLAB_BUILTIN_2(name) WARPLAB_BINARY(name, __builtin_##name##f(x, y), __builtin_##name(x, y))

// clang-format off
WARPLAB_BUILTIN_1(fabs) WARPLAB_BUILTIN_1(floor) WARPLAB_BUILTIN_1(ceil) WARPLAB_BUILTIN_1(trunc)
WARPLAB_BUILTIN_1(rint) WARPLAB_BUILTIN_1(nearbyint) WARPLAB_BUILTIN_1(round)
WARPLAB_BUILTIN_2(fmin) WARPLAB_BUILTIN_2(fmax) WARPLAB_BUILTIN_2(copysign)

WARPLAB_CALL_1(sin) WARPLAB_CALL_1(cos) WARPLAB_CALL_1(tan) WARPLAB_CALL_1(sinpi) WARPLAB_CALL_1(cospi)
WARPLAB_CALL_1(asin) WARPLAB_CALL_1(acos) WARPLAB_CALL_1(atan) WARPLAB_CALL_2(atan2)
WARPLAB_CALL_1(sinh) WARPLAB_CALL_1(cosh) WARPLAB_CALL_1(tanh)
WARPLAB_CALL_1(asinh) WARPLAB_CALL_1(acosh) WARPLAB_CALL_1(atanh)
WARPLAB_CALL_1(exp) WARPLAB_CALL_1(exp2) WARPLAB_CALL_1(exp10) WARPLAB_CALL_1(expm1) WARPLAB_CALL_2(pow)
WARPLAB_CALL_1(log) WARPLAB_CALL_1(log2) WARPLAB_CALL_1(log10) WARPLAB_CALL_1(log1p) WARPLAB_CALL_1(logb)
WARPLAB_CALL_1(rsqrt) WARPLAB_CALL_1(cbrt) WARPLAB_CALL_1(rcbrt) WARPLAB_CALL_2(hypot) WARPLAB_CALL_2(rhypot)
WARPLAB_CALL_1(erf) WARPLAB_CALL_1(erfc) WARPLAB_CALL_1(erfinv) WARPLAB_CALL_1(erfcinv) WARPLAB_CALL_1(erfcx)
WARPLAB_CALL_1(normcdf) WARPLAB_CALL_1(normcdfinv) WARPLAB_CALL_1(lgamma) WARPLAB_CALL_1(tgamma)
WARPLAB_CALL_1(j0) WARPLAB_CALL_1(j1) WARPLAB_CALL_1(y0) WARPLAB_CALL_1(y1)
WARPLAB_CALL_2(fmod) WARPLAB_CALL_2(remainder) WARPLAB_CALL_2(fdim) WARPLAB_CALL_2(nextafter)
    // clang-format on

    WARPLAB_UNARY(float, double, sqrt, __nvvm_sqrt_rn_f(x), __nvvm_sqrt_rn_d(x))
        WARPLAB_UNARY(long, long, lrint, __nvvm_f2ll_rn(x), __nvvm_d2ll_rn(x))
            WARPLAB_UNARY(long long, long long, llrint, __nvvm_f2ll_rn(x), __nvvm_d2ll_rn(x))
                WARPLAB_UNARY(long, long, lround, lrint(round(x)), lrint(round(x)))
                    WARPLAB_UNARY(long long, long long, llround, llrint(round(x)), llrint(round(x)))

                        WARPLAB_LIBDEVICE int __nv_ilogbf(float);
WARPLAB_LIBDEVICE int __nv_ilogb(double);
WARPLAB_UNARY(int, int, ilogb, __nv_ilogbf(x), __nv_ilogb(x))
WARPLAB_LIBDEVICE float __nv_ldexpf(float, int);
WARPLAB_LIBDEVICE double __nv_ldexp(double, int);

WARPLAB_DEVICE float fmaf(float x, float y, float z) { return __nvvm_fma_rn_f(x, y, z); }
WARPLAB_DEVICE float fma(float x, float y, float z) { return __nvvm_fma_rn_f(x, y, z); }
WARPLAB_DEVICE double fma(double x, double y, double z) { return __nvvm_fma_rn_d(x, y, z); }

// For nvcc too, this is the only function that takes integers or mixed types.
template <__warplab::Number T, __warplab::Number U>
WARPLAB_DEVICE double pow(T x, U y) {
  return __nv_pow(x, y);
}

WARPLAB_DEVICE float fdividef(float x, float y) { return x / y; }

// `f` is the suffix of the names.
#define WARPLAB_SEVERAL_RESULTS(T, f, libdevice_ldexp)                                               \
  WARPLAB_DEVICE T ldexp##f(T x, int exponent) { return libdevice_ldexp(x, exponent); }              \
  WARPLAB_DEVICE T scalbn##f(T x, int exponent) { return libdevice_ldexp(x, exponent); }             \
  WARPLAB_DEVICE T frexp##f(T x, int* exponent) {                                                    \
    *exponent = x == 0 || !__builtin_isfinite(x) ? 0 : ilogb(x) + 1;                                 \
    return libdevice_ldexp(x, -*exponent);                                                           \
  }                                                                                                  \
  WARPLAB_DEVICE T modf##f(T x, T* whole) {                                                          \
    *whole = trunc(x);                                                                               \
    return __builtin_isinf(x) ? copysign(T{0}, x) : fmod(x, T{1});                                   \
  }                                                                                                  \
  WARPLAB_DEVICE void sincos##f(T x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); }       \
  WARPLAB_DEVICE void sincospi##f(T x, T* sine, T* cosine) { *sine = sinpi(x), *cosine = cospi(x); } \
  WARPLAB_DEVICE T norm3d##f(T x, T y, T z) { return hypot(hypot(x, y), z); }                        \
  WARPLAB_DEVICE T rnorm3d##f(T x, T y, T z) { return rhypot(hypot(x, y), z); }                      \
  WARPLAB_DEVICE T norm4d##f(T x, T y, T z, T w) { return hypot(hypot(x, y), hypot(z, w)); }         \
  WARPLAB_DEVICE T rnorm4d##f(T x, T y, T z, T w) { return rhypot(hypot(x, y), hypot(z, w)); }

WARPLAB_SEVERAL_RESULTS(float, f, __nv_ldexpf)
WARPLAB_SEVERAL_RESULTS(float, , __nv_ldexpf)
WARPLAB_SEVERAL_RESULTS(double, , __nv_ldexp)

#define WARPLAB_CLASSIFICATION(T)                                     \
  WARPLAB_DEVICE bool isnan(T x) { return __builtin_isnan(x); }       \
  WARPLAB_DEVICE bool isinf(T x) { return __builtin_isinf(x); }       \
  WARPLAB_DEVICE bool isfinite(T x) { return __builtin_isfinite(x); } \
  WARPLAB_DEVICE bool signbit(T x) { return __builtin_signbit(x); }   \
  WARPLAB_DEVICE T abs(T x) { return fabs(x); }

WARPLAB_CLASSIFICATION(float)
WARPLAB_CLASSIFICATION(double)

WARPLAB_DEVICE float nanf(const char*) { return __builtin_nanf(""); }
WARPLAB_DEVICE double nan(const char*) { return __builtin_nan(""); }

WARPLAB_DEVICE int abs(int x) { return x < 0 ? 0U - x : x; }
WARPLAB_DEVICE long abs(long x) { return x < 0 ? 0UL - x : x; }
WARPLAB_DEVICE long long abs(long long x) { return x < 0 ? 0ULL - x : x; }
WARPLAB_DEVICE long labs(long x) { return abs(x); }
WARPLAB_DEVICE long long llabs(long long x) { return abs(x); }

#undef WARPLAB_UNARY
#undef WARPLAB_BINARY
#undef WARPLAB_LIBDEVICE
#undef WARPLAB_CALL_1
#undef WARPLAB_CALL_2
#undef WARPLAB_BUILTIN_1
#undef WARPLAB_BUILTIN_2
#undef WARPLAB_SEVERAL_RESULTS
#undef WARPLAB_CLASSIFICATION
