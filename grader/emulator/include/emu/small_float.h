// The 16-bit floating-point types. Each operation is done in double and rounded once, to nearest even.
#pragma once
#include <cstdint>
#include <type_traits>

#include "intrinsics.h"

namespace emu {

std::uint16_t to_small_float(double value, int fraction_bits);
float from_small_float(std::uint16_t bits, int fraction_bits);

template <int fraction_bits>
struct SmallFloat {
  std::uint16_t bits;

  SmallFloat() = default;
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  EMU_INLINE SmallFloat(Number value) : bits(to_small_float(static_cast<double>(value), fraction_bits)) {}
  EMU_INLINE operator float() const { return from_small_float(bits, fraction_bits); }
  EMU_INLINE SmallFloat operator-() const { return -static_cast<float>(*this); }
};

template <int fraction_bits>
struct alignas(4) SmallPair {
  SmallFloat<fraction_bits> x, y;

  SmallPair() = default;
  EMU_INLINE SmallPair(SmallFloat<fraction_bits> x, SmallFloat<fraction_bits> y) : x(x), y(y) {}
};

#define EMU_SMALL_OPERATOR(op)                                                                       \
  template <int n>                                                                                   \
  EMU_INLINE SmallFloat<n> operator op(SmallFloat<n> a, SmallFloat<n> b) {                           \
    return static_cast<double>(static_cast<float>(a)) op static_cast<double>(static_cast<float>(b)); \
  }                                                                                                  \
  template <int n>                                                                                   \
  EMU_INLINE SmallPair<n> operator op(SmallPair<n> a, SmallPair<n> b) {                              \
    return {a.x op b.x, a.y op b.y};                                                                 \
  }                                                                                                  \
  template <int n>                                                                                   \
  EMU_INLINE SmallFloat<n>& operator op##=(SmallFloat<n>& a, std::common_type_t<SmallFloat<n>> b) {  \
    return a = a op b;                                                                               \
  }                                                                                                  \
  template <int n>                                                                                   \
  EMU_INLINE SmallPair<n>& operator op##=(SmallPair<n>& a, SmallPair<n> b) {                         \
    return a = a op b;                                                                               \
  }

EMU_SMALL_OPERATOR(+)
EMU_SMALL_OPERATOR(-)
EMU_SMALL_OPERATOR(*)
EMU_SMALL_OPERATOR(/)

}  // namespace emu

#define EMU_SMALL_BINARY(One, Two, name, result)       \
  EMU_INLINE One name(One a, One b) { return result; } \
  EMU_INLINE Two name##2(Two a, Two b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define EMU_SMALL_TEST(One, name, op) \
  EMU_INLINE bool name(One a, One b) { return static_cast<float>(a) op static_cast<float>(b); }

// The intrinsics of one type. `word` and `words` spell it and its pair in their names.
#define EMU_SMALL_INTRINSICS(One, Two, word, words)                                                      \
  EMU_SMALL_BINARY(One, Two, __hadd, a + b)                                                              \
  EMU_SMALL_BINARY(One, Two, __hsub, a - b)                                                              \
  EMU_SMALL_BINARY(One, Two, __hmul, a* b)                                                               \
  EMU_SMALL_BINARY(One, Two, __hmin, fminf(a, b))                                                        \
  EMU_SMALL_BINARY(One, Two, __hmax, fmaxf(a, b))                                                        \
  EMU_SMALL_TEST(One, __heq, ==)                                                                         \
  EMU_SMALL_TEST(One, __hne, !=)                                                                         \
  EMU_SMALL_TEST(One, __hlt, <)                                                                          \
  EMU_SMALL_TEST(One, __hle, <=)                                                                         \
  EMU_SMALL_TEST(One, __hgt, >)                                                                          \
  EMU_SMALL_TEST(One, __hge, >=)                                                                         \
  EMU_INLINE One __hdiv(One a, One b) { return a / b; }                                                  \
  EMU_INLINE One __hneg(One a) { return -a; }                                                            \
  EMU_INLINE One __habs(One a) { return fabsf(a); }                                                      \
  EMU_INLINE One __hfma(One a, One b, One c) {                                                           \
    return 1.0 * static_cast<float>(a) * static_cast<float>(b) + static_cast<float>(c);                  \
  }                                                                                                      \
  EMU_INLINE Two __hfma2(Two a, Two b, Two c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; } \
  EMU_INLINE One __float2##word(float a) { return a; }                                                   \
  EMU_INLINE One __float2##word##_rn(float a) { return a; }                                              \
  EMU_INLINE One __double2##word(double a) { return a; }                                                 \
  EMU_INLINE One __int2##word##_rn(int a) { return a; }                                                  \
  EMU_INLINE One __uint2##word##_rn(unsigned a) { return a; }                                            \
  EMU_INLINE One __short2##word##_rn(short a) { return a; }                                              \
  EMU_INLINE One __ushort2##word##_rn(unsigned short a) { return a; }                                    \
  EMU_INLINE float __##word##2float(One a) { return a; }                                                 \
  EMU_INLINE int __##word##2int_rn(One a) { return __float2int_rn(a); }                                  \
  EMU_INLINE int __##word##2int_rz(One a) { return __float2int_rz(a); }                                  \
  EMU_INLINE unsigned short __##word##_as_ushort(One a) { return a.bits; }                               \
  EMU_INLINE One __ushort_as_##word(unsigned short bits) { return __builtin_bit_cast(One, bits); }       \
  EMU_INLINE Two make_##words(One x, One y) { return {x, y}; }                                           \
  EMU_INLINE Two __halves2##words(One x, One y) { return {x, y}; }                                       \
  EMU_INLINE Two __##word##2##words(One a) { return {a, a}; }                                            \
  EMU_INLINE Two __float2##words##_rn(float a) { return {a, a}; }                                        \
  EMU_INLINE Two __floats2##words##_rn(float x, float y) { return {x, y}; }                              \
  EMU_INLINE Two __float22##words##_rn(float2 a) { return {a.x, a.y}; }                                  \
  EMU_INLINE float2 __##words##2float2(Two a) { return {a.x, a.y}; }                                     \
  EMU_INLINE float __low2float(Two a) { return a.x; }                                                    \
  EMU_INLINE float __high2float(Two a) { return a.y; }                                                   \
  EMU_INLINE One __low2##word(Two a) { return a.x; }                                                     \
  EMU_INLINE One __high2##word(Two a) { return a.y; }
