#include "grader/emulator/arithmetic/small_floats.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace warplab::emulator {
namespace {

// Whether the magnitude is rounded up. `rest` is the part that is dropped, where 2^63 is half of the last digit kept.
bool rounds_away(Rounding rounding, bool negative, bool odd, std::uint64_t rest) {
  constexpr std::uint64_t half = std::uint64_t{1} << 63;
  if (rounding == Rounding::nearest_even) return rest > half || (rest == half && odd);
  if (rounding == Rounding::nearest_away) return rest >= half;
  return rest != 0 && rounding == (negative ? Rounding::down : Rounding::up);
}

double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52); }

}  // namespace

double from_format(const FloatFormat& format, std::uint64_t bits) {
  if (format.exponent_bits == formats::f64.exponent_bits) return std::bit_cast<double>(bits);
  if (format.is_nan(bits)) return std::numeric_limits<double>::quiet_NaN();
  const std::uint64_t magnitude = format.magnitude(bits);
  const int exponent = std::max(static_cast<int>(magnitude >> format.fraction_bits), 1);
  const auto significand = static_cast<std::int64_t>(magnitude - (exponent - 1) * format.smallest_normal());
  const double value =
      magnitude == format.infinity()
          ? std::numeric_limits<double>::infinity()
          : static_cast<double>(significand) * power_of_two(exponent - format.bias() - format.fraction_bits);
  return (bits & format.sign()) != 0 ? -value : value;
}

std::uint64_t to_format(const FloatFormat& format, bool negative, std::uint64_t significand, int exponent,
                        Rounding rounding) {
  const std::uint64_t sign = negative ? format.sign() : 0;
  if (significand == 0) return sign;
  const int zeros = std::countl_zero(significand);
  significand <<= zeros;
  const int biased = exponent + 63 - zeros + format.bias();
  const int dropped = 63 - format.fraction_bits + std::max(1 - biased, 0);
  const std::uint64_t kept = dropped < 64 ? significand >> dropped : 0;
  const std::uint64_t rest = dropped <= 64 ? significand << (64 - dropped) : 1;
  // The leading digit of `kept` adds one to the exponent, and so does a carry out of it.
  const std::uint64_t magnitude = std::max(biased - 1, 0) * format.smallest_normal() + kept +
                                  rounds_away(rounding, negative, (kept & 1) != 0, rest);
  if (magnitude <= format.largest()) return sign | magnitude;
  return sign | (rounds_away(rounding, negative, true, UINT64_MAX) ? format.infinity() : format.largest());
}

std::uint64_t to_format(const FloatFormat& format, double value, Rounding rounding) {
  if (std::isnan(value)) return format.nan();
  if (std::isinf(value)) return (value < 0 ? format.sign() : 0) | format.infinity();
  const std::uint64_t magnitude = formats::f64.magnitude(std::bit_cast<std::uint64_t>(value));
  const int exponent = std::max(static_cast<int>(magnitude >> 52), 1);
  return to_format(format, std::signbit(value), magnitude - (exponent - 1) * formats::f64.smallest_normal(),
                   exponent - 1075, rounding);
}

}  // namespace warplab::emulator
