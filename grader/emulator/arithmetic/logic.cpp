// Bitwise logic, shifts and permutations of bytes.
#include "grader/emulator/arithmetic/families.h"

namespace warplab::emulator::arithmetic {
namespace {

template <class T>
T both(T a, T b) {
  return a & b;
}

template <class T>
T either(T a, T b) {
  return a | b;
}

template <class T>
T one_of_two(T a, T b) {
  return a ^ b;
}

U64 logical_not(const Form& form, const Sources& in) { return extended(in.a, form.type) == 0; }

// The option is the truth table.
U32 look_up(U32 a, U32 b, U32 c, Options table) {
  const auto choose = [](U32 by, U32 if_set, U32 if_clear) { return (by & if_set) | (~by & if_clear); };
  const auto by_c = [&](unsigned row) { return choose(c, -(table[0] >> (row + 1) & 1), -(table[0] >> row & 1)); };
  return choose(a, choose(b, by_c(6), by_c(4)), choose(b, by_c(2), by_c(0)));
}

// A GPU does not take the count modulo the width, as most processors do.
template <class T>
T shifted_left(T a, U32 count) {
  return blend<T>(count < 8 * sizeof(T), a << (T{count} & (8 * sizeof(T) - 1)), 0);
}

template <class T>
T shifted_right(T a, U32 count) {
  return blend<T>(count < 8 * sizeof(T), a >> (T{count} & (8 * sizeof(T) - 1)), 0);
}

template <class T>
T shifted_with_sign(T a, U32 count) {
  const T sign = -(a >> (8 * sizeof(T) - 1));
  return shifted_right<T>(a ^ sign, count) ^ sign;
}

// The options are a mask for the count, and 1 for a shift to the left.
U32 funnel_shift(U32 low, U32 high, U32 count, Options options) {
  count &= options[0];
  count = count < 32 ? count : 32;
  count = blend(options[1] != 0, 32 - count, count);
  return shifted_right(low, count) | shifted_left(high, 32 - count);
}

U32 permuted(U32 a, U32 b, U32 selectors) {
  const auto byte_at = [&](unsigned place) {
    const U32 selector = selectors >> 4 * place;
    const U32 byte = blend((selector & 4) != 0, b, a) >> 8 * (selector & 3) & 0xff;
    return blend((selector & 8) != 0, -(byte >> 7) & 0xff, byte) << 8 * place;
  };
  return byte_at(0) | byte_at(1) | byte_at(2) | byte_at(3);
}

// Most selectors are constants, and copy whole bytes. Each option is then a byte's mask in b, its mask in a, and its
// shift.
U32 bytes_picked(U32 a, U32 b, Options picks) {
  const auto byte_at = [&](unsigned place) {
    const U32 shift = picks[place] & 31;
    return ((a >> shift & (picks[place] >> 8 & 0xff)) | (b >> shift & picks[place] >> 16)) << 8 * place;
  };
  return byte_at(0) | byte_at(1) | byte_at(2) | byte_at(3);
}

U32 selectors_of_mode(U32 c, Options rows) { return blend((c & 2) != 0, rows[1], rows[0]) >> 16 * (c & 1); }

Type take_bits(Decoder& decoder) {
  const Type type = decoder.take_type();
  require(type == types::pred || (type.integer() && type.bits <= 64));
  return type;
}

void decode_bitwise(Decoder& decoder) {
  const Type type = take_bits(decoder);
  const Step step = decoder.opcode() == "and"  ? quick<both<U32>, both<U64>>(type)
                    : decoder.opcode() == "or" ? quick<either<U32>, either<U64>>(type)
                                               : quick<one_of_two<U32>, one_of_two<U64>>(type);
  emit(decoder, step, decoder.write(0, type), read_sources(decoder, type, 2));
}

void decode_not(Decoder& decoder) {
  const Type type = take_bits(decoder);
  emit(decoder, quick<one_of_two<U32>, one_of_two<U64>>(type), decoder.write(0, type),
       {decoder.read(1, type), decoder.constant(low_bits(type.bits), type)});
}

void decode_cnot(Decoder& decoder) {
  const Type type = take_bits(decoder);
  emit(decoder, plain<logical_not>({.type = type, .wide = wide_if(type)}), decoder.write(0, type),
       read_sources(decoder, type, 1));
}

void decode_lop3(Decoder& decoder) {
  require(decoder.take_type() == types::b32 && decoder.operand(4).is == Operand::Is::integer);
  emit(decoder, quick<look_up>(2, {static_cast<U32>(decoder.operand(4).value)}), decoder.write(0, types::b32),
       read_sources(decoder, types::b32, 3));
}

void decode_shl(Decoder& decoder) {
  const Type type = take_bits(decoder);
  emit(decoder, quick<shifted_left<U32>, shifted_left<U64>>(type), decoder.write(0, type),
       {decoder.read(1, type), decoder.read(2, types::u32)});
}

void decode_shr(Decoder& decoder) {
  const Type type = take_bits(decoder);
  emit(decoder, right_shift(type), decoder.write(0, type),
       {read_extended(decoder, 1, type), decoder.read(2, types::u32)});
}

void decode_shf(Decoder& decoder) {
  const auto left = decoder.take_one_of({"r", "l"}), wraps = decoder.take_one_of({"clamp", "wrap"});
  require(left && wraps && decoder.take_type() == types::b32);
  emit(decoder, quick<funnel_shift>(2, {*wraps != 0 ? 31 : UINT32_MAX, *left}), decoder.write(0, types::b32),
       read_sources(decoder, types::b32, 3));
}

void decode_prmt(Decoder& decoder) {
  // For each mode, the selectors that c's four values stand for, from the right.
  static constexpr std::array<U64, 6> modes{0x6543'5432'4321'3210, 0x0123'7012'6701'5670, 0x3333'2222'1111'0000,
                                            0x3333'3222'3211'3210, 0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  require(decoder.take_type() == types::b32);
  auto in = read_sources(decoder, types::b32, 3);
  Step step = quick<permuted>(6);
  if (const auto mode = decoder.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})) {
    const Options rows{static_cast<U32>(modes[*mode]), static_cast<U32>(modes[*mode] >> 32)};
    in[2] = emit(decoder, quick<selectors_of_mode>(1, rows), types::b32, {in[2]});
  } else if (const Operand& c = decoder.operand(3); c.is == Operand::Is::integer && (c.value & 0x8888) == 0) {
    step = byte_permutation(c.value);
    in.pop_back();
  }
  // Compilers pack bytes with it, and leave a source unset if none of its bytes is wanted.
  emit_move(decoder, step, decoder.write(0, types::b32), in);
}

}  // namespace

Step right_shift(Type type) {
  return is_signed(type) ? quick<shifted_with_sign<U32>, shifted_with_sign<U64>>(type)
                         : quick<shifted_right<U32>, shifted_right<U64>>(type);
}

Step bitwise_or() { return quick<either<U32>>(); }

Step byte_permutation(U32 selectors) {
  Options picks{};
  for (U32& pick : picks) {
    pick = ((selectors & 4) != 0 ? 0xff0000 : 0xff00) | 8 * (selectors & 3);
    selectors >>= 4;
  }
  return quick<bytes_picked>(2, picks);
}

void add_logic(Families& families) {
  families["and"] = families["or"] = families["xor"] = decode_bitwise;
  families["not"] = decode_not;
  families["cnot"] = decode_cnot;
  families["lop3"] = decode_lop3;
  families["shl"] = decode_shl;
  families["shr"] = decode_shr;
  families["shf"] = decode_shf;
  families["prmt"] = decode_prmt;
}

}  // namespace warplab::emulator::arithmetic
