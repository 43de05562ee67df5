#include "grader/emulator/include/emu/intrinsics.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "grader/emulator/include/emu/small_float.h"

namespace {

template <class Lane, class Word>
auto lanes_of(Word word) {
  return std::bit_cast<std::array<Lane, 4 / sizeof(Lane)>>(word);
}

template <class Lane, class Operation>
unsigned lanewise(unsigned left, unsigned right, Operation operation) {
  const auto saturate = [](int value) {
    return std::clamp<int>(value, std::numeric_limits<Lane>::min(), std::numeric_limits<Lane>::max());
  };
  auto lanes = lanes_of<Lane>(left);
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    lanes[lane] = static_cast<Lane>(operation(lanes[lane], lanes_of<Lane>(right)[lane], saturate));
  }
  return std::bit_cast<unsigned>(lanes);
}

// Multiplies each lane of `left` with a byte of `right`, from byte `first` on.
template <class Lane, class Byte, class Left, class Right, class Sum>
Sum dot(Left left, Right right, Sum sum, std::size_t first = 0) {
  auto total = static_cast<unsigned>(sum);
  for (const Lane lane : lanes_of<Lane>(left)) total += lane * lanes_of<Byte>(right)[first++];
  return static_cast<Sum>(total);
}

template <class Unsigned>
using Signed = std::make_signed_t<Unsigned>;
template <class Lane>
using Unsigned = Lane;

std::uint64_t joined(unsigned low, unsigned high) { return std::uint64_t{high} << 32 | low; }
int low_24_bits(int value) { return static_cast<int>(static_cast<unsigned>(value) << 8) >> 8; }

}  // namespace

#define EMU_PACKED_OF(name, Lane, result)                                                                      \
  unsigned name(unsigned left, unsigned right) {                                                               \
    return lanewise<Lane>(left, right, [](int a, int b, [[maybe_unused]] auto sat) -> int { return result; }); \
  }
#define EMU_PACKED(stem, Lane, result)               \
  EMU_PACKED_OF(stem##4, Lane<std::uint8_t>, result) \
  EMU_PACKED_OF(stem##2, Lane<std::uint16_t>, result)
#include "grader/emulator/include/emu/packed.inc"

int __popc(unsigned word) { return std::popcount(word); }
int __popcll(unsigned long long word) { return std::popcount(word); }
int __clz(int word) { return std::countl_zero(static_cast<unsigned>(word)); }
int __clzll(long long word) { return std::countl_zero(static_cast<unsigned long long>(word)); }
int __ffs(int word) { return __builtin_ffs(word); }
int __ffsll(long long word) { return __builtin_ffsll(word); }
int __mul24(int a, int b) { return static_cast<int>(std::int64_t{low_24_bits(a)} * low_24_bits(b)); }
unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
int __mulhi(int a, int b) { return static_cast<int>(std::int64_t{a} * b >> 32); }
unsigned __umulhi(unsigned a, unsigned b) { return std::uint64_t{a} * b >> 32; }
unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return static_cast<__uint128_t>(a) * b >> 64;
}
int __hadd(int a, int b) { return static_cast<int>((std::int64_t{a} + b) >> 1); }
int __rhadd(int a, int b) { return static_cast<int>((std::int64_t{a} + b + 1) >> 1); }
unsigned __uhadd(unsigned a, unsigned b) { return (std::uint64_t{a} + b) >> 1; }
unsigned __urhadd(unsigned a, unsigned b) { return (std::uint64_t{a} + b + 1) >> 1; }
unsigned __sad(int a, int b, unsigned sum) { return std::abs(std::int64_t{a} - b) + sum; }
unsigned __usad(unsigned a, unsigned b, unsigned sum) { return std::max(a, b) - std::min(a, b) + sum; }
unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return joined(low, high) << (shift & 31) >> 32;
}
unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return joined(low, high) << std::min(shift, 32U) >> 32;
}
unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) { return joined(low, high) >> (shift & 31); }
unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return joined(low, high) >> std::min(shift, 32U);
}

long long clock64() {
  static long long reads = 0;
  return 100 * ++reads;
}

unsigned __brev(unsigned word) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (word >> bit & 1) << (31 - bit);
  return reversed;
}

unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned word = 0;
  for (int byte = 0; byte < 4; ++byte)
    word |= (joined(low, high) >> (8 * (selector >> (4 * byte) & 7)) & 255) << (8 * byte);
  return word;
}

int __dp4a(int a, int b, int sum) { return dot<std::int8_t, std::int8_t>(a, b, sum); }
int __dp4a(char4 a, char4 b, int sum) { return dot<std::int8_t, std::int8_t>(a, b, sum); }
unsigned __dp4a(unsigned a, unsigned b, unsigned sum) { return dot<std::uint8_t, std::uint8_t>(a, b, sum); }
unsigned __dp4a(uchar4 a, uchar4 b, unsigned sum) { return dot<std::uint8_t, std::uint8_t>(a, b, sum); }
int __dp2a_lo(int halves, int bytes, int sum) { return dot<std::int16_t, std::int8_t>(halves, bytes, sum); }
int __dp2a_hi(int halves, int bytes, int sum) { return dot<std::int16_t, std::int8_t>(halves, bytes, sum, 2); }
int __dp2a_lo(short2 halves, char4 bytes, int sum) { return dot<std::int16_t, std::int8_t>(halves, bytes, sum); }
int __dp2a_hi(short2 halves, char4 bytes, int sum) { return dot<std::int16_t, std::int8_t>(halves, bytes, sum, 2); }
unsigned __dp2a_lo(unsigned halves, unsigned bytes, unsigned sum) {
  return dot<std::uint16_t, std::uint8_t>(halves, bytes, sum);
}
unsigned __dp2a_hi(unsigned halves, unsigned bytes, unsigned sum) {
  return dot<std::uint16_t, std::uint8_t>(halves, bytes, sum, 2);
}

std::uint16_t emu::to_small_float(double value, int fraction_bits) {
  const int bias = (1 << (14 - fraction_bits)) - 1;
  const int infinity = (2 * bias + 1) << fraction_bits;
  if (std::isnan(value)) return 0x7fff;
  const int exponent = std::clamp(value == 0 ? 1 - bias : std::ilogb(value), 1 - bias, bias + 1);
  // The leading 1 of the steps adds one to the exponent's field, and so does a carry from rounding.
  const double steps = std::nearbyint(std::ldexp(std::abs(value), fraction_bits - exponent));
  const double bits = std::min<double>(((exponent + bias - 1) << fraction_bits) + steps, infinity);
  return (std::signbit(value) ? 0x8000 : 0) | static_cast<int>(bits);
}

float emu::from_small_float(std::uint16_t bits, int fraction_bits) {
  const int bias = (1 << (14 - fraction_bits)) - 1;
  const int field = (bits & 0x7fff) >> fraction_bits;
  const int steps = (bits & ((1 << fraction_bits) - 1)) + (field == 0 ? 0 : 1 << fraction_bits);
  float magnitude = std::ldexp(static_cast<float>(steps), std::max(field, 1) - bias - fraction_bits);
  if (field == 2 * bias + 1) magnitude = steps == 1 << fraction_bits ? INFINITY : NAN;
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}
