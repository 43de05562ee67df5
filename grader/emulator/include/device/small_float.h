// What __half and __nv_bfloat16 share: rounding to 16 bits and widening again, for the host.
#pragma once
#include "../cuda_runtime.h"

namespace __warplab {

enum class Rounding { rn, rz, rd, ru };

template <int fraction_bits>
struct SmallFormat {
  static constexpr int bias = (1 << (14 - fraction_bits)) - 1;
  static constexpr unsigned infinity = 0x7fff >> fraction_bits << fraction_bits;

  static unsigned short narrow(double value, Rounding rounding) {
    if (isnan(value)) return 0x7fff;
    const unsigned sign = signbit(value) ? 0x8000 : 0;
    if (isinf(value)) return sign | infinity;
    const bool outwards = rounding == (sign != 0 ? Rounding::rd : Rounding::ru);
    const int exponent = value == 0 || ilogb(value) < 1 - bias ? 1 - bias : ilogb(value);
    const double scaled = ldexp(fabs(value), fraction_bits - exponent);
    const double whole = rounding == Rounding::rn ? nearbyint(scaled) : outwards ? ceil(scaled) : floor(scaled);
    // The leading bit adds one to the exponent, and so does a fraction that has rounded up to the next power of two.
    const unsigned bits = ((exponent + bias - 1) << fraction_bits) + static_cast<unsigned>(whole);
    if (bits < infinity) return sign | bits;
    return sign | (rounding == Rounding::rn || outwards ? infinity : infinity - 1);
  }

  static float widen(unsigned short bits) {
    const int exponent = (bits & infinity) >> fraction_bits;
    const int fraction = bits & ((1 << fraction_bits) - 1);
    const float size = (bits & infinity) == infinity ? (fraction == 0 ? INFINITY : NAN)
                       : exponent == 0               ? ldexpf(fraction, 1 - bias - fraction_bits)
                                       : ldexpf(fraction + (1 << fraction_bits), exponent - bias - fraction_bits);
    return bits >> 15 != 0 ? -size : size;
  }
};

// For a double or a long integer that is rounded twice. With its last bit set if it is inexact, the first rounding
// cannot change the second.
WARPLAB_DEVICE float rounded_to_odd(double value) {
  const float towards_zero = __double2float_rz(value);
  return __uint_as_float(__float_as_uint(towards_zero) | (towards_zero != value));
}

}  // namespace __warplab
