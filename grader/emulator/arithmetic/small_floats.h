// Conversions of half, bfloat16, tf32 and the 8-bit floats. As on a GPU, a NaN that is made has all bits set but the
// sign.
#pragma once
#include <bit>
#include <cstdint>

namespace warplab::emulator {

// In the order of PTX's rn, rz, rm, rp and rna.
enum class Rounding : std::uint8_t { nearest_even, toward_zero, down, up, nearest_away };

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;
  bool has_infinity = true;  // without it, only the last code is NaN

  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr std::uint64_t sign() const { return std::uint64_t{1} << (exponent_bits + fraction_bits); }
  constexpr std::uint64_t smallest_normal() const { return std::uint64_t{1} << fraction_bits; }
  constexpr std::uint64_t one() const { return smallest_normal() * bias(); }
  constexpr std::uint64_t nan() const { return sign() - 1; }
  constexpr std::uint64_t infinity() const { return has_infinity ? sign() - smallest_normal() : nan(); }
  constexpr std::uint64_t largest() const { return infinity() - 1; }
  constexpr std::uint64_t magnitude(std::uint64_t bits) const { return bits & (sign() - 1); }
  constexpr bool is_nan(std::uint64_t bits) const { return magnitude(bits) > largest() + has_infinity; }
};

namespace formats {
inline constexpr FloatFormat f64{11, 52}, f32{8, 23}, f16{5, 10}, bf16{8, 7}, e5m2{5, 2}, e4m3{4, 3, false};
inline constexpr FloatFormat tf32{8, 10};  // a register holds it in its upper 19 bits
}  // namespace formats

// Exact. Bits above the sign are ignored.
double from_format(const FloatFormat& format, std::uint64_t bits);
std::uint64_t to_format(const FloatFormat& format, double value, Rounding rounding = Rounding::nearest_even);
// The same for significand * 2^exponent, which may have more digits than a double.
std::uint64_t to_format(const FloatFormat& format, bool negative, std::uint64_t significand, int exponent,
                        Rounding rounding);

// `condition ? a : b`, in a form that never becomes a branch. A loop with a branch is not vectorised.
template <class Unsigned>
constexpr Unsigned blend(bool condition, Unsigned a, Unsigned b) {
  return b ^ ((a ^ b) & -static_cast<Unsigned>(condition));
}

// The rest are quick, and round to the nearest even value.

inline float from_half(std::uint16_t half) {
  const std::uint32_t magnitude = half & 0x7fffU;
  const std::uint32_t normal = (magnitude << 13) + blend(magnitude >= 0x7c00U, 224U << 23, 112U << 23);
  const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F);
  return std::bit_cast<float>(blend(magnitude < 0x400U, subnormal, normal) | (half & 0x8000U) << 16);
}

inline std::uint16_t to_half(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7fffffffU;
  const std::uint32_t normal = (magnitude - (112U << 23) + 0xfffU + (magnitude >> 13 & 1)) >> 13;
  // The last digit of 0.5 is worth as much as that of a subnormal half, so the addition does the rounding.
  const std::uint32_t subnormal = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3f000000U;
  const std::uint32_t finite = blend(magnitude < 113U << 23, subnormal, normal);
  const std::uint32_t number = blend(magnitude >= 143U << 23, 0x7c00U, finite) | (bits >> 16 & 0x8000U);
  return blend(magnitude > 0x7f800000U, 0x7fffU, number);
}

inline float from_bfloat(std::uint16_t bfloat) { return std::bit_cast<float>(std::uint32_t{bfloat} << 16); }

inline std::uint16_t to_bfloat(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return blend((bits & 0x7fffffffU) > 0x7f800000U, 0x7fffU, (bits + 0x7fffU + (bits >> 16 & 1)) >> 16);
}

// A tensor core ignores the lower bits.
inline float from_tensor_float(std::uint32_t bits) { return std::bit_cast<float>(bits & 0xffffe000U); }

inline float from_e5m2(std::uint8_t bits) { return from_half(bits << 8); }

inline float from_e4m3(std::uint8_t bits) {
  return (bits & 0x7f) == 0x7f ? from_half(0x7fff) : from_half((bits & 0x80) << 8 | (bits & 0x7f) << 7) * 256;
}

}  // namespace warplab::emulator
