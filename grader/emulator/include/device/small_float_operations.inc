// The operations of the format that small_float_types.inc has just defined. They are done in float, which has so many
// more bits that rounding twice changes no sum, product or quotient. In each formula, x and y are floats.

#define WARPLAB_UNARY(where, one, two, formula) \
  where WARPLAB_ONE one(WARPLAB_ONE value) {    \
    const float x = value;                      \
    return formula;                             \
  }                                             \
  where WARPLAB_TWO two(WARPLAB_TWO pair) { return {one(pair.x), one(pair.y)}; }

#define WARPLAB_BINARY(where, one, two, formula)               \
  where WARPLAB_ONE one(WARPLAB_ONE left, WARPLAB_ONE right) { \
    const float x = left, y = right;                           \
    return formula;                                            \
  }                                                            \
  where WARPLAB_TWO two(WARPLAB_TWO left, WARPLAB_TWO right) { return {one(left.x, right.x), one(left.y, right.y)}; }

#define WARPLAB_OPERATORS(Type, symbol, function)                                                                 \
  WARPLAB_HOST_DEVICE Type operator symbol(const Type& left, const Type& right) { return function(left, right); } \
  WARPLAB_HOST_DEVICE Type& operator symbol##=(Type& left, const Type& right) { return left = function(left, right); }

#define WARPLAB_ARITHMETIC(name, symbol)                                                                 \
  WARPLAB_BINARY(WARPLAB_HOST_DEVICE, __h##name, __h##name##2, x symbol y)                               \
  WARPLAB_BINARY(WARPLAB_HOST_DEVICE, __h##name##_rn, __h##name##2_rn, x symbol y)                       \
  WARPLAB_BINARY(WARPLAB_HOST_DEVICE, __h##name##_sat, __h##name##2_sat, fminf(fmaxf(x symbol y, 0), 1)) \
  WARPLAB_OPERATORS(WARPLAB_ONE, symbol, __h##name)                                                      \
  WARPLAB_OPERATORS(WARPLAB_TWO, symbol, __h##name##2)

WARPLAB_ARITHMETIC(add, +)
WARPLAB_ARITHMETIC(sub, -)
WARPLAB_ARITHMETIC(mul, *)
WARPLAB_BINARY(WARPLAB_HOST_DEVICE, __hdiv, __h2div, x / y)
WARPLAB_OPERATORS(WARPLAB_ONE, /, __hdiv)
WARPLAB_OPERATORS(WARPLAB_TWO, /, __h2div)
WARPLAB_BINARY(WARPLAB_HOST_DEVICE, __hmin, __hmin2, fminf(x, y))
WARPLAB_BINARY(WARPLAB_HOST_DEVICE, __hmax, __hmax2, fmaxf(x, y))
WARPLAB_BINARY(WARPLAB_HOST_DEVICE, __hmin_nan, __hmin2_nan, isnan(x) || isnan(y) ? NAN : fminf(x, y))
WARPLAB_BINARY(WARPLAB_HOST_DEVICE, __hmax_nan, __hmax2_nan, isnan(x) || isnan(y) ? NAN : fmaxf(x, y))
WARPLAB_UNARY(WARPLAB_HOST_DEVICE, __hneg, __hneg2, -x)
WARPLAB_UNARY(WARPLAB_HOST_DEVICE, __habs, __habs2, fabsf(x))

#define WARPLAB_MATH(name, formula) WARPLAB_UNARY(WARPLAB_DEVICE, h##name, h2##name, formula)

WARPLAB_MATH(sqrt, sqrtf(x))
WARPLAB_MATH(rsqrt, 1 / sqrtf(x))
WARPLAB_MATH(rcp, 1 / x)
WARPLAB_MATH(exp, expf(x))
WARPLAB_MATH(exp2, exp2f(x))
WARPLAB_MATH(exp10, exp10f(x))
WARPLAB_MATH(log, logf(x))
WARPLAB_MATH(log2, log2f(x))
WARPLAB_MATH(log10, log10f(x))
WARPLAB_MATH(sin, sinf(x))
WARPLAB_MATH(cos, cosf(x))
WARPLAB_MATH(tanh, tanhf(x))
WARPLAB_MATH(floor, floorf(x))
WARPLAB_MATH(ceil, ceilf(x))
WARPLAB_MATH(trunc, truncf(x))
WARPLAB_MATH(rint, rintf(x))

#define WARPLAB_FMA(suffix, modifier)                                                                                  \
  WARPLAB_DEVICE WARPLAB_ONE __hfma##suffix(WARPLAB_ONE x, WARPLAB_ONE y, WARPLAB_ONE z) {                             \
    WARPLAB_ONE result;                                                                                                \
    asm("fma.rn" modifier "." WARPLAB_PTX " %0, %1, %2, %3;" : "=h"(result.__x) : "h"(x.__x), "h"(y.__x), "h"(z.__x)); \
    return result;                                                                                                     \
  }                                                                                                                    \
  WARPLAB_DEVICE WARPLAB_TWO __hfma2##suffix(WARPLAB_TWO x, WARPLAB_TWO y, WARPLAB_TWO z) {                            \
    return {__hfma##suffix(x.x, y.x, z.x), __hfma##suffix(x.y, y.y, z.y)};                                             \
  }

WARPLAB_FMA(, "")
WARPLAB_FMA(_relu, ".relu")
#if WARPLAB_FRACTION == 10
WARPLAB_FMA(_sat, ".sat")
#endif

#define WARPLAB_SIGNS_AND_STEPS(Type, negate, one)                                \
  WARPLAB_HOST_DEVICE Type operator+(const Type& value) { return value; }         \
  WARPLAB_HOST_DEVICE Type operator-(const Type& value) { return negate(value); } \
  WARPLAB_HOST_DEVICE Type& operator++(Type& value) { return value += one; }      \
  WARPLAB_HOST_DEVICE Type& operator--(Type& value) { return value -= one; }      \
  WARPLAB_HOST_DEVICE Type operator++(Type& value, int) {                         \
    const Type old = value;                                                       \
    return ++value, old;                                                          \
  }                                                                               \
  WARPLAB_HOST_DEVICE Type operator--(Type& value, int) {                         \
    const Type old = value;                                                       \
    return --value, old;                                                          \
  }

WARPLAB_SIGNS_AND_STEPS(WARPLAB_ONE, __hneg, WARPLAB_ONE(1.0F))
WARPLAB_SIGNS_AND_STEPS(WARPLAB_TWO, __hneg2, WARPLAB_TWO(1.0F, 1.0F))

// Comparisons. Those that end in u are true for a NaN.

#define WARPLAB_COMPARISON(name, formula)                                                   \
  WARPLAB_HOST_DEVICE bool __h##name(WARPLAB_ONE left, WARPLAB_ONE right) {                 \
    const float x = left, y = right;                                                        \
    return formula;                                                                         \
  }                                                                                         \
  WARPLAB_HOST_DEVICE WARPLAB_TWO __h##name##2(WARPLAB_TWO left, WARPLAB_TWO right) {       \
    return {float(__h##name(left.x, right.x)), float(__h##name(left.y, right.y))};          \
  }                                                                                         \
  WARPLAB_HOST_DEVICE unsigned __h##name##2_mask(WARPLAB_TWO left, WARPLAB_TWO right) {     \
    return __h##name(left.x, right.x) * 0xffffU | __h##name(left.y, right.y) * 0xffff0000U; \
  }                                                                                         \
  WARPLAB_HOST_DEVICE bool __hb##name##2(WARPLAB_TWO left, WARPLAB_TWO right) {             \
    return __h##name##2_mask(left, right) == ~0U;                                           \
  }

#define WARPLAB_RELATION(name, opposite, symbol)                                                \
  WARPLAB_COMPARISON(name, x symbol y)                                                          \
  WARPLAB_COMPARISON(opposite, !(x symbol y))                                                   \
  WARPLAB_HOST_DEVICE bool operator symbol(const WARPLAB_ONE& left, const WARPLAB_ONE& right) { \
    return __h##name(left, right);                                                              \
  }                                                                                             \
  WARPLAB_HOST_DEVICE bool operator symbol(const WARPLAB_TWO& left, const WARPLAB_TWO& right) { \
    return __hb##name##2(left, right);                                                          \
  }

WARPLAB_RELATION(eq, neu, ==)
WARPLAB_RELATION(lt, geu, <)
WARPLAB_RELATION(le, gtu, <=)
WARPLAB_RELATION(gt, leu, >)
WARPLAB_RELATION(ge, ltu, >=)
WARPLAB_HOST_DEVICE bool operator!=(const WARPLAB_TWO& left, const WARPLAB_TWO& right) { return __hbneu2(left, right); }
WARPLAB_COMPARISON(ne, x<y || x> y)
WARPLAB_COMPARISON(equ, !(x < y || x > y))

WARPLAB_HOST_DEVICE bool __hisnan(WARPLAB_ONE x) { return isnan(float(x)); }
WARPLAB_HOST_DEVICE int __hisinf(WARPLAB_ONE x) { return !isinf(float(x)) ? 0 : float(x) < 0 ? -1 : 1; }
WARPLAB_HOST_DEVICE WARPLAB_TWO __hisnan2(WARPLAB_TWO pair) {
  return {float(__hisnan(pair.x)), float(__hisnan(pair.y))};
}

// Shuffles and atomics

#define WARPLAB_SHUFFLE(name, Lane)                                                                      \
  WARPLAB_DEVICE WARPLAB_TWO name(unsigned mask, WARPLAB_TWO pair, Lane lane, int width = 32) {          \
    return __builtin_bit_cast(WARPLAB_TWO, name(mask, __builtin_bit_cast(unsigned, pair), lane, width)); \
  }                                                                                                      \
  WARPLAB_DEVICE WARPLAB_ONE name(unsigned mask, WARPLAB_ONE value, Lane lane, int width = 32) {         \
    return name(mask, WARPLAB_TWO{value, value}, lane, width).x;                                         \
  }

WARPLAB_SHUFFLE(__shfl_sync, int)
WARPLAB_SHUFFLE(__shfl_up_sync, unsigned)
WARPLAB_SHUFFLE(__shfl_down_sync, unsigned)
WARPLAB_SHUFFLE(__shfl_xor_sync, int)

WARPLAB_DEVICE WARPLAB_ONE atomicAdd(WARPLAB_ONE* address, WARPLAB_ONE value) {
  WARPLAB_ONE old;
  asm volatile("atom.add.noftz." WARPLAB_PTX " %0, [%1], %2;"
               : "=h"(old.__x)
               : "l"(address), "h"(value.__x)
               : "memory");
  return old;
}

WARPLAB_DEVICE WARPLAB_TWO atomicAdd(WARPLAB_TWO* address, WARPLAB_TWO pair) {
  unsigned old;
  asm volatile("atom.add.noftz." WARPLAB_PTX "x2 %0, [%1], %2;"
               : "=r"(old)
               : "l"(address), "r"(__builtin_bit_cast(unsigned, pair))
               : "memory");
  return __builtin_bit_cast(WARPLAB_TWO, old);
}

#undef WARPLAB_UNARY
#undef WARPLAB_BINARY
#undef WARPLAB_OPERATORS
#undef WARPLAB_ARITHMETIC
#undef WARPLAB_MATH
#undef WARPLAB_FMA
#undef WARPLAB_SIGNS_AND_STEPS
#undef WARPLAB_COMPARISON
#undef WARPLAB_RELATION
#undef WARPLAB_SHUFFLE

// Make way for the other format.
#undef WARPLAB_ONE
#undef WARPLAB_TWO
#undef WARPLAB_RAW
#undef WARPLAB_RAW_TWO
#undef WARPLAB_NAME
#undef WARPLAB_PTX
#undef WARPLAB_FRACTION
