// Arithmetic and conversions with a chosen rounding, the fast approximations, and reinterpretations of bits.
#pragma once
#include "instruction.h"

#define WARPLAB_ROUNDED_ARITHMETIC(letter, type, suffix, mode)                       \
  WARPLAB_INSTRUCTION_2(__##letter##add_##suffix, "add." mode "." #type, type)       \
  WARPLAB_INSTRUCTION_2(__##letter##sub_##suffix, "sub." mode "." #type, type)       \
  WARPLAB_INSTRUCTION_2(__##letter##mul_##suffix, "mul." mode "." #type, type)       \
  WARPLAB_INSTRUCTION_2(__##letter##div_##suffix, "div." mode "." #type, type)       \
  WARPLAB_INSTRUCTION_1(__##letter##rcp_##suffix, "rcp." mode "." #type, type, type) \
  WARPLAB_INSTRUCTION_1(__##letter##sqrt_##suffix, "sqrt." mode "." #type, type, type)

#define WARPLAB_CONVERSION(name, mode, to, from) WARPLAB_INSTRUCTION_1(name, "cvt." mode "." #to "." #from, to, from)

#define WARPLAB_ROUNDED_CONVERSIONS(name, type, suffix, mode)       \
  WARPLAB_CONVERSION(__##name##2int_##suffix, mode "i", s32, type)  \
  WARPLAB_CONVERSION(__##name##2uint_##suffix, mode "i", u32, type) \
  WARPLAB_CONVERSION(__##name##2ll_##suffix, mode "i", s64, type)   \
  WARPLAB_CONVERSION(__##name##2ull_##suffix, mode "i", u64, type)  \
  WARPLAB_CONVERSION(__ll2##name##_##suffix, mode, type, s64)       \
  WARPLAB_CONVERSION(__ull2##name##_##suffix, mode, type, u64)

#define WARPLAB_ROUNDED(suffix, mode)                                  \
  WARPLAB_ROUNDED_ARITHMETIC(f, f32, suffix, mode)                     \
  WARPLAB_ROUNDED_ARITHMETIC(d, f64, suffix, mode)                     \
  WARPLAB_INSTRUCTION_3(__fmaf_##suffix, "fma." mode ".f32", f32)      \
  WARPLAB_INSTRUCTION_3(__fmaf_ieee_##suffix, "fma." mode ".f32", f32) \
  WARPLAB_INSTRUCTION_3(__fma_##suffix, "fma." mode ".f64", f64)       \
  WARPLAB_ROUNDED_CONVERSIONS(float, f32, suffix, mode)                \
  WARPLAB_ROUNDED_CONVERSIONS(double, f64, suffix, mode)               \
  WARPLAB_CONVERSION(__int2float_##suffix, mode, f32, s32)             \
  WARPLAB_CONVERSION(__uint2float_##suffix, mode, f32, u32)            \
  WARPLAB_CONVERSION(__double2float_##suffix, mode, f32, f64)

WARPLAB_ROUNDED(rn, "rn")
WARPLAB_ROUNDED(rz, "rz")
WARPLAB_ROUNDED(rd, "rm")
WARPLAB_ROUNDED(ru, "rp")

#undef WARPLAB_ROUNDED_ARITHMETIC
#undef WARPLAB_CONVERSION
#undef WARPLAB_ROUNDED_CONVERSIONS
#undef WARPLAB_ROUNDED

WARPLAB_DEVICE double __int2double_rn(int x) { return x; }
WARPLAB_DEVICE double __uint2double_rn(unsigned x) { return x; }
WARPLAB_DEVICE float __frsqrt_rn(float x) { return static_cast<float>(1 / __dsqrt_rn(x)); }

WARPLAB_INSTRUCTION_1(__saturatef, "cvt.sat.f32.f32", f32, f32)
WARPLAB_INSTRUCTION_2(__fdividef, "div.approx.f32", f32)
WARPLAB_INSTRUCTION_1(__sinf, "sin.approx.f32", f32, f32)
WARPLAB_INSTRUCTION_1(__cosf, "cos.approx.f32", f32, f32)
WARPLAB_INSTRUCTION_1(__tanhf, "tanh.approx.f32", f32, f32)
WARPLAB_INSTRUCTION_1(__log2f, "lg2.approx.f32", f32, f32)

namespace __warplab {
WARPLAB_INSTRUCTION_1(fast_exp2, "ex2.approx.f32", f32, f32)
}  // namespace __warplab

WARPLAB_DEVICE float __expf(float x) { return __warplab::fast_exp2(x * 1.44269504F); }
WARPLAB_DEVICE float __exp10f(float x) { return __warplab::fast_exp2(x * 3.32192809F); }
WARPLAB_DEVICE float __powf(float x, float y) { return __warplab::fast_exp2(y * __log2f(x)); }
WARPLAB_DEVICE float __logf(float x) { return __log2f(x) * 0.693147181F; }
WARPLAB_DEVICE float __log10f(float x) { return __log2f(x) * 0.301029996F; }
WARPLAB_DEVICE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
WARPLAB_DEVICE void __sincosf(float x, float* sine, float* cosine) { *sine = __sinf(x), *cosine = __cosf(x); }

WARPLAB_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
WARPLAB_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
WARPLAB_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
WARPLAB_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
WARPLAB_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
WARPLAB_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
WARPLAB_DEVICE int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
WARPLAB_DEVICE int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
WARPLAB_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double(static_cast<long long>(high) << 32 | static_cast<unsigned>(low));
}
