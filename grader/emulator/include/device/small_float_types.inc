// The types and conversions of one 16-bit format. cuda_fp16.h and cuda_bf16.h each include this, and define:
//   WARPLAB_ONE and WARPLAB_TWO    the types of one value and of a pair
//   WARPLAB_RAW, WARPLAB_RAW_TWO   the types of their bits
//   WARPLAB_NAME(before, after)    a function's name, with `half` or `bfloat16` between its two parts
//   WARPLAB_PTX, WARPLAB_FRACTION  PTX's name of the type, and the bits of its fraction

#define WARPLAB_PASTE_EXPANDED(left, right) left##right
#define WARPLAB_PASTE(left, right) WARPLAB_PASTE_EXPANDED(left, right)

struct WARPLAB_RAW {
  unsigned short x;
};

struct alignas(4) WARPLAB_RAW_TWO {
  unsigned short x, y;
};

struct WARPLAB_ONE {
  unsigned short __x;

  WARPLAB_ONE() = default;
  WARPLAB_HOST_DEVICE constexpr WARPLAB_ONE(WARPLAB_RAW raw) : __x(raw.x) {}
  WARPLAB_HOST_DEVICE operator WARPLAB_RAW() const { return {__x}; }

  WARPLAB_HOST_DEVICE WARPLAB_ONE(float value) {
#ifdef __CUDA_ARCH__
    asm("cvt.rn." WARPLAB_PTX ".f32 %0, %1;" : "=h"(__x) : "f"(value));
#else
    __x = __warplab::SmallFormat<WARPLAB_FRACTION>::narrow(value, __warplab::Rounding::rn);
#endif
  }

  WARPLAB_HOST_DEVICE WARPLAB_ONE(double value) {
#ifdef __CUDA_ARCH__
    __x = WARPLAB_ONE(__warplab::rounded_to_odd(value)).__x;
#else
    __x = __warplab::SmallFormat<WARPLAB_FRACTION>::narrow(value, __warplab::Rounding::rn);
#endif
  }

  template <__warplab::Integer Whole>
  WARPLAB_HOST_DEVICE WARPLAB_ONE(Whole value) : WARPLAB_ONE(static_cast<double>(value)) {}

  WARPLAB_HOST_DEVICE operator float() const {
#if !defined(__CUDA_ARCH__)
    return __warplab::SmallFormat<WARPLAB_FRACTION>::widen(__x);
#elif WARPLAB_FRACTION == 7
    return __uint_as_float(static_cast<unsigned>(__x) << 16);
#else
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(__x));
    return value;
#endif
  }
};

struct alignas(4) WARPLAB_TWO {
  WARPLAB_ONE x, y;

  WARPLAB_TWO() = default;
  WARPLAB_HOST_DEVICE constexpr WARPLAB_TWO(WARPLAB_ONE x, WARPLAB_ONE y) : x(x), y(y) {}
  WARPLAB_HOST_DEVICE constexpr WARPLAB_TWO(WARPLAB_RAW_TWO raw) : x(WARPLAB_RAW{raw.x}), y(WARPLAB_RAW{raw.y}) {}
  WARPLAB_HOST_DEVICE operator WARPLAB_RAW_TWO() const { return {x.__x, y.__x}; }
};

// Bits

WARPLAB_HOST_DEVICE unsigned short WARPLAB_NAME(__, _as_ushort)(WARPLAB_ONE x) { return x.__x; }
WARPLAB_HOST_DEVICE short WARPLAB_NAME(__, _as_short)(WARPLAB_ONE x) { return x.__x; }
WARPLAB_HOST_DEVICE WARPLAB_ONE WARPLAB_NAME(__ushort_as_, )(unsigned short bits) { return WARPLAB_RAW{bits}; }
WARPLAB_HOST_DEVICE WARPLAB_ONE WARPLAB_NAME(__short_as_, )(short bits) {
  return WARPLAB_RAW{static_cast<unsigned short>(bits)};
}

// Conversions

WARPLAB_HOST_DEVICE float WARPLAB_NAME(__, 2float)(WARPLAB_ONE x) { return x; }
WARPLAB_HOST_DEVICE WARPLAB_ONE WARPLAB_NAME(__float2, )(float x) { return x; }
WARPLAB_HOST_DEVICE WARPLAB_ONE WARPLAB_NAME(__double2, )(double x) { return x; }

#ifdef __CUDA_ARCH__
#define WARPLAB_NARROW(suffix, mode)                                           \
  WARPLAB_ONE result;                                                          \
  asm("cvt." mode "." WARPLAB_PTX ".f32 %0, %1;" : "=h"(result.__x) : "f"(x)); \
  return result;
#define WARPLAB_TO_FLOAT(value) __warplab::rounded_to_odd(static_cast<double>(value))
#else
#define WARPLAB_NARROW(suffix, mode) \
  return WARPLAB_RAW{__warplab::SmallFormat<WARPLAB_FRACTION>::narrow(x, __warplab::Rounding::suffix)};
#define WARPLAB_TO_FLOAT(value) static_cast<float>(value)
#endif

#define WARPLAB_WHOLE_NUMBERS(name, Whole, lowest, highest, suffix, to_whole)                                    \
  WARPLAB_HOST_DEVICE WARPLAB_ONE WARPLAB_NAME(__##name##2, _##suffix)(Whole x) {                                \
    return WARPLAB_NAME(__float2, _##suffix)(WARPLAB_TO_FLOAT(x));                                               \
  }                                                                                                              \
  WARPLAB_HOST_DEVICE Whole WARPLAB_NAME(__, 2##name##_##suffix)(WARPLAB_ONE x) {                                \
    const float whole = to_whole(x);                                                                             \
    return isnan(whole) ? 0 : whole <= lowest ? lowest : whole >= highest ? highest : static_cast<Whole>(whole); \
  }

#define WARPLAB_ROUNDED(suffix, mode, to_whole)                                                               \
  WARPLAB_HOST_DEVICE WARPLAB_ONE WARPLAB_NAME(__float2, _##suffix)(float x){                                 \
      WARPLAB_NARROW(suffix, mode)} WARPLAB_WHOLE_NUMBERS(short, short, SHRT_MIN, SHRT_MAX, suffix, to_whole) \
      WARPLAB_WHOLE_NUMBERS(ushort, unsigned short, 0, USHRT_MAX, suffix, to_whole)                           \
          WARPLAB_WHOLE_NUMBERS(int, int, INT_MIN, INT_MAX, suffix, to_whole)                                 \
              WARPLAB_WHOLE_NUMBERS(uint, unsigned, 0, UINT_MAX, suffix, to_whole)                            \
                  WARPLAB_WHOLE_NUMBERS(ll, long long, LLONG_MIN, LLONG_MAX, suffix, to_whole)                \
                      WARPLAB_WHOLE_NUMBERS(ull, unsigned long long, 0, ULLONG_MAX, suffix, to_whole)

WARPLAB_ROUNDED(rn, "rn", rintf)
WARPLAB_ROUNDED(rz, "rz", truncf)
#if WARPLAB_FRACTION == 10  // bfloat16 has no instruction for these before Hopper
WARPLAB_ROUNDED(rd, "rm", floorf)
WARPLAB_ROUNDED(ru, "rp", ceilf)
#endif

// Pairs

WARPLAB_HOST_DEVICE WARPLAB_TWO WARPLAB_NAME(make_, 2)(WARPLAB_ONE x, WARPLAB_ONE y) { return {x, y}; }
WARPLAB_HOST_DEVICE WARPLAB_TWO WARPLAB_NAME(__halves2, 2)(WARPLAB_ONE x, WARPLAB_ONE y) { return {x, y}; }
WARPLAB_HOST_DEVICE WARPLAB_TWO WARPLAB_PASTE(WARPLAB_NAME(__, 2), WARPLAB_NAME(, 2))(WARPLAB_ONE x) { return {x, x}; }
WARPLAB_HOST_DEVICE WARPLAB_TWO WARPLAB_NAME(__float2, 2_rn)(float x) { return {x, x}; }
WARPLAB_HOST_DEVICE WARPLAB_TWO WARPLAB_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
WARPLAB_HOST_DEVICE WARPLAB_TWO WARPLAB_NAME(__float22, 2_rn)(float2 pair) { return {pair.x, pair.y}; }
WARPLAB_HOST_DEVICE float2 WARPLAB_NAME(__, 22float2)(WARPLAB_TWO pair) { return {pair.x, pair.y}; }
WARPLAB_HOST_DEVICE float __low2float(WARPLAB_TWO pair) { return pair.x; }
WARPLAB_HOST_DEVICE float __high2float(WARPLAB_TWO pair) { return pair.y; }
WARPLAB_HOST_DEVICE WARPLAB_ONE WARPLAB_NAME(__low2, )(WARPLAB_TWO pair) { return pair.x; }
WARPLAB_HOST_DEVICE WARPLAB_ONE WARPLAB_NAME(__high2, )(WARPLAB_TWO pair) { return pair.y; }
WARPLAB_HOST_DEVICE WARPLAB_TWO WARPLAB_NAME(__low2, 2)(WARPLAB_TWO pair) { return {pair.x, pair.x}; }
WARPLAB_HOST_DEVICE WARPLAB_TWO WARPLAB_NAME(__high2, 2)(WARPLAB_TWO pair) { return {pair.y, pair.y}; }
WARPLAB_HOST_DEVICE WARPLAB_TWO WARPLAB_NAME(__lows2, 2)(WARPLAB_TWO left, WARPLAB_TWO right) {
  return {left.x, right.x};
}
WARPLAB_HOST_DEVICE WARPLAB_TWO WARPLAB_NAME(__highs2, 2)(WARPLAB_TWO left, WARPLAB_TWO right) {
  return {left.y, right.y};
}
WARPLAB_HOST_DEVICE WARPLAB_TWO __lowhigh2highlow(WARPLAB_TWO pair) { return {pair.y, pair.x}; }

#undef WARPLAB_PASTE_EXPANDED
#undef WARPLAB_PASTE
#undef WARPLAB_NARROW
#undef WARPLAB_TO_FLOAT
#undef WARPLAB_WHOLE_NUMBERS
#undef WARPLAB_ROUNDED
