// Makes a handler of a function that computes one lane. There is a quick way, and one that compiles to little code.
#pragma once
#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "grader/emulator/arithmetic/small_floats.h"
#include "grader/emulator/decoder.h"
#include "grader/emulator/warp.h"

namespace warplab::emulator::arithmetic {

using U32 = std::uint32_t;
using S32 = std::int32_t;
using U64 = std::uint64_t;
using S64 = std::int64_t;
using Options = decltype(Instruction::options);

template <class Value>
using BitsOf = std::conditional_t<sizeof(Value) == 4, U32, U64>;

inline constexpr PerLane<Lanes> lane_bits = [] {
  PerLane<Lanes> bits{};
  for (unsigned lane = 0; lane < warp_lanes; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

// The quick way. The function's parameters have 4 or 8 bytes, as their registers do. A last one may be the Options.
// It is called for all lanes, whatever they hold, so it must not trap. It should have no branch.

template <class Value>
struct Column {
  Column(const Instruction& instruction, Warp& warp, std::size_t index)
      : values(warp.values<Value>(instruction.operands[index])) {}
  Value operator[](unsigned lane) const { return values[lane]; }
  const Value* values;
};

template <>
struct Column<Options> {
  Column(const Instruction& instruction, Warp&, std::size_t) : options(instruction.options) {}
  const Options& operator[](unsigned) const { return options; }
  Options options;
};

template <auto function, class Result, class... Source>
void compute_lanes(BitsOf<Result>* to, Lanes lanes, Column<Source>... from) {
  if (lanes == all_lanes) {
    // Two registers are the same or do not overlap, so no lane depends on another.
#pragma GCC ivdep
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < warp_lanes; ++lane)
      to[lane] = std::bit_cast<BitsOf<Result>>(function(from[lane]...));
  } else {
#pragma GCC ivdep
    for (unsigned lane = 0; lane < warp_lanes; ++lane) {
      const auto result = std::bit_cast<BitsOf<Result>>(function(from[lane]...));
      to[lane] = blend((lanes & lane_bits[lane]) != 0, result, to[lane]);
    }
  }
}

template <auto function, class Result, class... Source, std::size_t... index>
void compute_operands(const Instruction& instruction, Warp& warp, Lanes lanes, std::index_sequence<index...>) {
  compute_lanes<function, Result>(warp.values<BitsOf<Result>>(instruction.operands[0]), lanes,
                                  Column<Source>(instruction, warp, index + 1)...);
}

template <auto function, class Result, class... Source>
[[gnu::flatten]] void lanewise(const Instruction& instruction, Warp& warp, Lanes lanes) {
  compute_operands<function, Result, Source...>(instruction, warp, lanes, std::index_sequence_for<Source...>());
}

template <auto function, class Result, class... Source>
Handler quick_handler(Result (*)(Source...)) {
  return vectorised<lanewise<function, Result, Source...>>();
}

// An operation, ready to be emitted.
struct Step {
  Handler handler = nullptr;
  Options options{};
  std::uint16_t cost = 1;
};

template <auto function>
Step quick(std::uint16_t cost = 1, const Options& options = {}) {
  return {quick_handler<function>(function), options, cost};
}

// The one for a type of 64 bits, or else the other.
template <auto narrow, auto wide>
Step quick(Type type, std::uint16_t cost = 1, const Options& options = {}) {
  return type.wide() ? quick<wide>(cost, options) : quick<narrow>(cost, options);
}

// The other way. One loop calls the function for each active lane, with the bits of the sources.

// The modifiers that matter to the function. If `type` is a pair, it is called for each half.
struct Form {
  Type type{};
  Type source{};
  Rounding rounding = Rounding::nearest_even;
  std::uint8_t variant = 0;  // the function says what it means
  bool saturates = false;
  bool finite = false;
  std::uint8_t wide = 0;  // a bit for each operand that has 64 bits, from the result on
  std::array<std::uint8_t, 5> unused{};
};

struct Sources {
  U64 a, b, c, d;
};

using LaneFunction = U64 (*)(const Form& form, const Sources& in);

void call_for_lanes(const Instruction& instruction, Warp& warp, Lanes lanes, LaneFunction function);

template <LaneFunction function>
void lane_by_lane(const Instruction& instruction, Warp& warp, Lanes lanes) {
  call_for_lanes(instruction, warp, lanes, function);
}

// For Form::wide: those of the operands that have the type, if it has 64 bits.
inline std::uint8_t wide_if(Type type, std::uint8_t operands = 0xff) { return type.wide() ? operands : 0; }

template <LaneFunction function>
Step plain(const Form& form, std::uint16_t cost = 40) {
  return {lane_by_lane<function>, std::bit_cast<Options>(form), static_cast<std::uint16_t>(cost * form.type.count)};
}

// Each returns the result's register.
Register emit(Decoder& decoder, const Step& step, Register result, const std::vector<Register>& sources);
Register emit_move(Decoder& decoder, const Step& step, Register result, const std::vector<Register>& sources);
// Into a new temporary.
Register emit(Decoder& decoder, const Step& step, Type type, const std::vector<Register>& sources);

// Operands 1 to `count`.
std::vector<Register> read_sources(Decoder& decoder, Type type, std::size_t count);

inline void require(bool known) {
  if (!known) throw UnknownForm{};
}

inline bool is_signed(Type type) { return type.is == Type::Is::signed_integer; }

constexpr U64 low_bits(U64 count) { return count >= 64 ? ~U64{0} : (U64{1} << count) - 1; }

// The lowest `count` bits, with their sign or with zeros above them.
constexpr U64 extended(U64 bits, unsigned count, bool with_sign) {
  const U64 sign = with_sign && count > 0 ? U64{1} << (count - 1) : 0;
  return ((bits & low_bits(count)) ^ sign) - sign;
}

inline U64 extended(U64 bits, Type type) { return extended(bits, type.bits, is_signed(type)); }

}  // namespace warplab::emulator::arithmetic
