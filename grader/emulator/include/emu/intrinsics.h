// The device's math, integer, byte and packed intrinsics.
#pragma once
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <type_traits>

#include "vector_types.h"

// CUDA overloads these for pairs of one type, of signed and unsigned, and of float and double.
#define EMU_MIN_MAX(Result, Left, Right)                                                                     \
  EMU_INLINE Result min(Left a, Right b) { return static_cast<Result>(b) < static_cast<Result>(a) ? b : a; } \
  EMU_INLINE Result max(Left a, Right b) { return static_cast<Result>(a) < static_cast<Result>(b) ? b : a; }
#define EMU_INTEGER_MIN_MAX(T)                    \
  EMU_MIN_MAX(T, T, T)                            \
  EMU_MIN_MAX(unsigned T, unsigned T, unsigned T) \
  EMU_MIN_MAX(unsigned T, T, unsigned T)          \
  EMU_MIN_MAX(unsigned T, unsigned T, T)

EMU_INTEGER_MIN_MAX(int)
EMU_INTEGER_MIN_MAX(long)
EMU_INTEGER_MIN_MAX(long long)
EMU_MIN_MAX(double, float, double)
EMU_MIN_MAX(double, double, float)
EMU_INLINE float min(float a, float b) { return fminf(a, b); }
EMU_INLINE float max(float a, float b) { return fmaxf(a, b); }
EMU_INLINE double min(double a, double b) { return fmin(a, b); }
EMU_INLINE double max(double a, double b) { return fmax(a, b); }
EMU_INLINE unsigned umin(unsigned a, unsigned b) { return min(a, b); }
EMU_INLINE unsigned umax(unsigned a, unsigned b) { return max(a, b); }

// The C library declares most of these names for its own use, so they cannot be functions of ours.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
#define rsqrtf(x) (1.0F / sqrtf(x))
#define rsqrt(x) (1 / sqrt(x))
#define sinpif(x) static_cast<float>(sin(M_PI * (x)))
#define cospif(x) static_cast<float>(cos(M_PI * (x)))
#define sinpi(x) sin(M_PI*(x))
#define cospi(x) cos(M_PI*(x))

EMU_INLINE float __fadd_rn(float a, float b) { return a + b; }
EMU_INLINE float __fsub_rn(float a, float b) { return a - b; }
EMU_INLINE float __fmul_rn(float a, float b) { return a * b; }
EMU_INLINE float __fdiv_rn(float a, float b) { return a / b; }
EMU_INLINE float __fdividef(float a, float b) { return a / b; }
EMU_INLINE float fdividef(float a, float b) { return a / b; }
EMU_INLINE float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
EMU_INLINE float __frcp_rn(float a) { return 1 / a; }
EMU_INLINE float __fsqrt_rn(float a) { return sqrtf(a); }
EMU_INLINE float __frsqrt_rn(float a) { return rsqrtf(a); }
EMU_INLINE float __saturatef(float a) { return fminf(fmaxf(a, 0), 1); }
EMU_INLINE double __dadd_rn(double a, double b) { return a + b; }
EMU_INLINE double __dsub_rn(double a, double b) { return a - b; }
EMU_INLINE double __dmul_rn(double a, double b) { return a * b; }
EMU_INLINE double __ddiv_rn(double a, double b) { return a / b; }
EMU_INLINE double __fma_rn(double a, double b, double c) { return fma(a, b, c); }

#define EMU_CAST(name, From, To) \
  EMU_INLINE To name(From value) { return static_cast<To>(value); }
#define EMU_BIT_CAST(name, From, To) \
  EMU_INLINE To name(From value) { return __builtin_bit_cast(To, value); }

EMU_CAST(__int2float_rn, int, float)
EMU_CAST(__uint2float_rn, unsigned, float)
EMU_CAST(__ll2float_rn, long long, float)
EMU_CAST(__int2double_rn, int, double)
EMU_CAST(__double2float_rn, double, float)
EMU_BIT_CAST(__float_as_int, float, int)
EMU_BIT_CAST(__float_as_uint, float, unsigned)
EMU_BIT_CAST(__int_as_float, int, float)
EMU_BIT_CAST(__uint_as_float, unsigned, float)
EMU_BIT_CAST(__double_as_longlong, double, long long)
EMU_BIT_CAST(__longlong_as_double, long long, double)

// These saturate, and give 0 for NaN.
#define EMU_TO_INTEGER(name, From, To, lowest, highest, rounding)                    \
  EMU_INLINE To name(From value) {                                                   \
    return value != value                        ? 0                                 \
           : value <= (lowest)                   ? (lowest)                          \
           : value >= static_cast<From>(highest) ? (highest)                         \
                                                 : static_cast<To>(rounding(value)); \
  }
#define EMU_TO_INTEGERS(stem, ...)              \
  EMU_TO_INTEGER(stem##_rn, __VA_ARGS__, rint)  \
  EMU_TO_INTEGER(stem##_rz, __VA_ARGS__, trunc) \
  EMU_TO_INTEGER(stem##_ru, __VA_ARGS__, ceil)  \
  EMU_TO_INTEGER(stem##_rd, __VA_ARGS__, floor)

EMU_TO_INTEGERS(__float2int, float, int, INT_MIN, INT_MAX)
EMU_TO_INTEGERS(__float2uint, float, unsigned, 0U, UINT_MAX)
EMU_TO_INTEGERS(__float2ll, float, long long, LLONG_MIN, LLONG_MAX)
EMU_TO_INTEGERS(__double2int, double, int, INT_MIN, INT_MAX)

int __popc(unsigned word);
int __popcll(unsigned long long word);
int __clz(int word);
int __clzll(long long word);
int __ffs(int word);
int __ffsll(long long word);
unsigned __brev(unsigned word);
int __mul24(int a, int b);
unsigned __umul24(unsigned a, unsigned b);
int __mulhi(int a, int b);
unsigned __umulhi(unsigned a, unsigned b);
unsigned long long __umul64hi(unsigned long long a, unsigned long long b);
int __hadd(int a, int b);
int __rhadd(int a, int b);
unsigned __uhadd(unsigned a, unsigned b);
unsigned __urhadd(unsigned a, unsigned b);
unsigned __sad(int a, int b, unsigned sum);
unsigned __usad(unsigned a, unsigned b, unsigned sum);
unsigned __byte_perm(unsigned low, unsigned high, unsigned selector);
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift);
long long clock64();

int __dp4a(int a, int b, int sum);
unsigned __dp4a(unsigned a, unsigned b, unsigned sum);
int __dp4a(char4 a, char4 b, int sum);
unsigned __dp4a(uchar4 a, uchar4 b, unsigned sum);
int __dp2a_lo(int halves, int bytes, int sum);
int __dp2a_hi(int halves, int bytes, int sum);
unsigned __dp2a_lo(unsigned halves, unsigned bytes, unsigned sum);
unsigned __dp2a_hi(unsigned halves, unsigned bytes, unsigned sum);
int __dp2a_lo(short2 halves, char4 bytes, int sum);
int __dp2a_hi(short2 halves, char4 bytes, int sum);

#define EMU_PACKED(stem, Lane, result)      \
  unsigned stem##4(unsigned a, unsigned b); \
  unsigned stem##2(unsigned a, unsigned b);
#include "packed.inc"
#undef EMU_PACKED

#define EMU_PACKED_UNARY(lanes)                                                      \
  EMU_INLINE unsigned __vneg##lanes(unsigned a) { return __vsub##lanes(0, a); }      \
  EMU_INLINE unsigned __vnegss##lanes(unsigned a) { return __vsubss##lanes(0, a); }  \
  EMU_INLINE unsigned __vabs##lanes(unsigned a) { return __vabsdiffs##lanes(a, 0); } \
  EMU_INLINE unsigned __vabsss##lanes(unsigned a) { return __vmaxs##lanes(a, __vnegss##lanes(a)); }

EMU_PACKED_UNARY(4)
EMU_PACKED_UNARY(2)
EMU_INLINE unsigned __vsadu4(unsigned a, unsigned b) { return __dp4a(__vabsdiffu4(a, b), 0x01010101U, 0U); }
EMU_INLINE unsigned __vsads4(unsigned a, unsigned b) { return __dp4a(__vabsdiffs4(a, b), 0x01010101U, 0U); }
EMU_INLINE unsigned __vsadu2(unsigned a, unsigned b) { return __dp2a_lo(__vabsdiffu2(a, b), 0x0101U, 0U); }
EMU_INLINE unsigned __vsads2(unsigned a, unsigned b) { return __dp2a_lo(__vabsdiffs2(a, b), 0x0101U, 0U); }
EMU_INLINE int __vimin_s32_relu(int a, int b) { return max(min(a, b), 0); }
EMU_INLINE int __vimax_s32_relu(int a, int b) { return max(max(a, b), 0); }
EMU_INLINE int __viaddmin_s32_relu(int a, int b, int c) { return __vimin_s32_relu(a + b, c); }
