// Floats as a GPU has them.
#pragma once
#include <cmath>

#include "grader/emulator/arithmetic/lanewise.h"

namespace warplab::emulator::arithmetic {

template <class Real>
BitsOf<Real> bits_of(Real value) {
  return std::bit_cast<BitsOf<Real>>(value);
}

inline constexpr U64 quiet_bit = U64{1} << 51;
inline constexpr U64 invalid_double = 0xfff8000000000000;

// The bits of a result. A float has one NaN, whatever the sources were.
template <class... Source>
U32 result_bits(float result, Source...) {
  return blend(std::isnan(result), 0x7fffffffU, bits_of(result));
}

// A double passes on a source that is NaN. Of several, the last in this list wins.
template <class... Source>
U64 result_bits(double result, Source... sources) {
  U64 nan = invalid_double;
  ((nan = blend(std::isnan(sources), bits_of(sources) | quiet_bit, nan)), ...);
  return blend(std::isnan(result), nan, bits_of(result));
}

}  // namespace warplab::emulator::arithmetic
