// The types that a buffer's elements may have.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstring>

#include "random.h"

namespace warplab {

// A 16-bit IEEE float. It has the bits of CUDA's __half, and needs no toolkit.
class Half {
 public:
  Half() = default;
  // Rounds to the nearest, and a tie to even.
  WARPLAB_ANYWHERE explicit Half(float value) {
    std::uint32_t wide = 0;
    memcpy(&wide, &value, sizeof wide);
    const std::uint32_t magnitude = wide & 0x7fffffff;
    std::uint32_t narrow = magnitude > 0x7f800000 ? 0x7e00 : infinity;
    if (magnitude < 0x38800000) {  // below 2^-14 the steps are all 2^-24
      narrow = static_cast<std::uint32_t>(rintf(fabsf(value) * 0x1p24F));
    } else if (magnitude < 0x47800000) {  // a carry out of the fraction raises the exponent, as it should
      narrow = (magnitude - bias_difference + 0xfff + (magnitude >> 13 & 1)) >> 13;
    }
    bits_ = static_cast<std::uint16_t>((wide >> 16 & 0x8000) | narrow);
  }

  WARPLAB_ANYWHERE operator float() const {
    const std::uint32_t magnitude = bits_ & 0x7fff;
    const std::uint32_t wide = (magnitude << 13) + (magnitude >= infinity ? 2 : 1) * bias_difference;
    float value = 0;
    memcpy(&value, &wide, sizeof value);
    if (magnitude < 0x400) value = static_cast<float>(magnitude) * 0x1p-24F;
    return bits_ == magnitude ? value : -value;
  }

 private:
  static constexpr std::uint32_t infinity = 0x7c00;
  static constexpr std::uint32_t bias_difference = (127 - 15) << 23;

  std::uint16_t bits_;
};

enum class Type : std::int32_t { u8, i16, i32, f32, u16, u32, i64, u64, f16, f64 };

inline bool is_floating(Type type) { return type == Type::f16 || type == Type::f32 || type == Type::f64; }

// Calls `visitor` with a value of the C++ type that `type` names.
template <class Visitor>
auto visit_type(Type type, Visitor visitor) {
  switch (type) {
    case Type::u8:
      return visitor(std::uint8_t{});
    case Type::i16:
      return visitor(std::int16_t{});
    case Type::u16:
      return visitor(std::uint16_t{});
    case Type::i32:
      return visitor(std::int32_t{});
    case Type::u32:
      return visitor(std::uint32_t{});
    case Type::i64:
      return visitor(std::int64_t{});
    case Type::u64:
      return visitor(std::uint64_t{});
    case Type::f16:
      return visitor(Half{});
    case Type::f64:
      return visitor(double{});
    default:
      return visitor(float{});
  }
}

}  // namespace warplab
