// Sums, products, quotients, minima and maxima of integers.
#include <algorithm>

#include "grader/emulator/arithmetic/families.h"

namespace warplab::emulator::arithmetic {
namespace {

U32 extend(U32 a, Options masks) { return ((a & masks[0]) ^ masks[1]) - masks[1]; }

template <class T>
T integer_sum(T a, T b) {
  return a + b;
}

template <class T>
T integer_difference(T a, T b) {
  return a - b;
}

template <class T>
T low_product(T a, T b) {
  return a * b;
}

template <class T>
T low_product_plus(T a, T b, T c) {
  return a * b + c;
}

template <class Wide, class T>
Wide wide_product(T a, T b) {
  return Wide{a} * b;
}

template <class Wide, class T>
T high_product(T a, T b) {
  return Wide{a} * b >> 32;
}

template <class T>
T least(T a, T b) {
  return a < b ? a : b;
}

template <class T>
T greatest(T a, T b) {
  return a > b ? a : b;
}

U32 absolute(S32 a) { return a < 0 ? -static_cast<U32>(a) : a; }

// A double holds the quotient closely enough, and unlike a division of integers it is vectorised. Adding 2^52 rounds it
// to an integer in the lower bits, which is right or one too large.
U32 unsigned_quotient(U32 a, U32 b) {
  const auto as_double = [](U32 value) { return static_cast<S32>(value ^ 0x80000000U) + 0x1p31; };
  const double shifted = as_double(a) / as_double(b) + 0x1p52;
  const U64 excess = std::bit_cast<U64>(as_double(a) - (shifted - 0x1p52) * as_double(b)) >> 63;
  return blend<U32>(b == 0, UINT32_MAX, std::bit_cast<U64>(shifted) - excess);
}

U32 signed_quotient(S32 a, S32 b) {
  const U32 magnitude = unsigned_quotient(absolute(a), absolute(b));
  return blend<U32>(b == 0, UINT32_MAX, blend((a ^ b) < 0, -magnitude, magnitude));
}

U32 remainder_from(U32 a, U32 b, U32 quotient) { return blend<U32>(b == 0, UINT32_MAX, a - quotient * b); }

// The variant is 1 for the remainder.
U64 long_division(const Form& form, const Sources& in) {
  if (in.b == 0) return UINT64_MAX;
  U64 quotient = -in.a;
  if (!is_signed(form.type)) {
    quotient = in.a / in.b;
  } else if (in.b != UINT64_MAX) {
    quotient = static_cast<S64>(in.a) / static_cast<S64>(in.b);
  }
  return form.variant == 1 ? in.a - quotient * in.b : quotient;
}

__extension__ using S128 = __int128;
__extension__ using U128 = unsigned __int128;

S128 value_of(U64 bits, Type type) {
  return is_signed(type) ? S128{static_cast<S64>(extended(bits, type))} : S128{extended(bits, type)};
}

U64 any_high_product(const Form& form, const Sources& in) {
  return static_cast<U128>(value_of(in.a, form.type)) * value_of(in.b, form.type) >> form.type.bits;
}

// The variant is the number of bits that are dropped.
U64 product_of_24_bits(const Form& form, const Sources& in) {
  return extended(in.a, 24, is_signed(form.type)) * extended(in.b, 24, is_signed(form.type)) >> form.variant;
}

// The variant is 1 for a difference.
U64 any_sum(const Form& form, const Sources& in) {
  const S128 b = value_of(in.b, form.type);
  const S128 sum = value_of(in.a, form.type) + (form.variant == 1 ? -b : b);
  return form.saturates ? std::clamp<S128>(sum, INT32_MIN, INT32_MAX) : sum;
}

// The variant is 1 for the maximum. Saturation is relu.
U64 any_extreme(const Form& form, const Sources& in) {
  const S128 a = value_of(in.a, form.type), b = value_of(in.b, form.type);
  const S128 extreme = form.variant == 1 ? greatest(a, b) : least(a, b);
  return form.saturates && extreme < 0 ? 0 : extreme;
}

U64 distance_plus(const Form& form, const Sources& in) {
  const S128 difference = value_of(in.a, form.type) - value_of(in.b, form.type);
  return in.c + (difference < 0 ? -difference : difference);
}

// The options are the sign bits of a's and b's elements, or zero.
U32 dot_of_bytes(U32 a, U32 b, U32 c, Options signs) {
  const auto term = [&](unsigned shift) {
    return extend(a >> shift, {0xff, signs[0]}) * extend(b >> shift, {0xff, signs[1]});
  };
  return c + term(0) + term(8) + term(16) + term(24);
}

// The same, and where b's two bytes start.
U32 dot_of_halves(U32 a, U32 b, U32 c, Options options) {
  const auto term = [&](unsigned shift) {
    return extend(a >> 2 * shift, {0xffff, options[0]}) * extend(b >> (options[2] + shift), {0xff, options[1]});
  };
  return c + term(0) + term(8);
}

// The operands are the sum, the carry out, a, b and the carry in. For a difference, the options say so.
template <class T>
void sum_with_carry(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const auto& operands = instruction.operands;
  const bool subtracts = instruction.options[0] != 0;
  for_lanes(lanes, [&](unsigned lane) {
    const T a = warp.values<T>(operands[2])[lane], b = warp.values<T>(operands[3])[lane];
    const U128 sum = U128{a} + (subtracts ? ~b : b) + warp.values<U32>(operands[4])[lane];
    warp.values<T>(operands[0])[lane] = sum;
    warp.values<U32>(operands[1])[lane] = sum >> 8 * sizeof(T);
  });
}

// A GPU subtracts by adding the complement, so the flag is set if nothing was borrowed.
void emit_with_carry(Decoder& decoder, Type type, bool subtracts, Register a, Register b) {
  require(type.bits >= 32);
  const Register in = decoder.opcode().back() == 'c' ? decoder.carry() : decoder.constant(subtracts, types::pred);
  const Register out = decoder.take("cc") ? decoder.carry() : decoder.temporary(types::pred);
  Instruction& instruction =
      decoder.emit(type.wide() ? sum_with_carry<U64> : sum_with_carry<U32>, {decoder.write(0, type), out}, {a, b, in});
  instruction.options = {subtracts};
  instruction.cost = 20;
}

// The last step of add, sub and mad in all their forms.
void emit_sum(Decoder& decoder, Type type, bool subtracts, Register a, Register b) {
  const auto& left = decoder.modifiers_left();
  if (decoder.opcode().back() == 'c' || std::find(left.begin(), left.end(), "cc") != left.end()) {
    return emit_with_carry(decoder, type, subtracts, a, b);
  }
  Step step = subtracts ? quick<integer_difference<U32>, integer_difference<U64>>(type)
                        : quick<integer_sum<U32>, integer_sum<U64>>(type);
  const bool saturates = type == types::s32 && decoder.take("sat");
  if (saturates || type.count == 2) step = plain<any_sum>({.type = type, .variant = subtracts, .saturates = saturates});
  emit(decoder, step, decoder.write(0, type), {a, b});
}

Type take_integer_or_pair(Decoder& decoder) {
  const Type type = decoder.take_type();
  require(type.integer() && type.bits >= 16);
  return type;
}

Type take_integer(Decoder& decoder) {
  const Type type = take_integer_or_pair(decoder);
  require(type.count == 1);
  return type;
}

void decode_integer_sum(Decoder& decoder) {
  const Type type = take_integer_or_pair(decoder);
  const auto in = read_sources(decoder, type, 2);
  emit_sum(decoder, type, decoder.opcode().starts_with("sub"), in[0], in[1]);
}

struct Product {
  Step step;
  Type type;
  std::vector<Register> factors;
  bool low = false;
};

Product take_product(Decoder& decoder) {
  const Type type = take_integer(decoder);
  const bool low = decoder.take("lo");
  if (low && !decoder.opcode().ends_with("24")) {
    return {quick<low_product<U32>, low_product<U64>>(type), type, read_sources(decoder, type, 2), true};
  }
  if (!low && decoder.take("wide")) {
    require(!type.wide());
    const Step step = type.bits == 16   ? quick<low_product<U32>>()
                      : is_signed(type) ? quick<wide_product<S64, S32>>()
                                        : quick<wide_product<U64, U32>>();
    const Type twice{type.is, static_cast<std::uint8_t>(2 * type.bits)};
    return {step, twice, {read_extended(decoder, 1, type), read_extended(decoder, 2, type)}};
  }
  require(low || decoder.take("hi"));
  Step step = plain<any_high_product>({.type = type, .wide = wide_if(type)});
  if (type.bits == 32) step = is_signed(type) ? quick<high_product<S64, S32>>(2) : quick<high_product<U64, U32>>(2);
  if (decoder.opcode().ends_with("24")) {
    require(type.bits == 32);
    step = plain<product_of_24_bits>({.type = type, .variant = static_cast<std::uint8_t>(low ? 0 : 16)});
  }
  return {step, type, read_sources(decoder, type, 2)};
}

void decode_integer_product(Decoder& decoder) {
  const Product product = take_product(decoder);
  emit(decoder, product.step, decoder.write(0, product.type), product.factors);
}

void decode_integer_mad(Decoder& decoder) {
  const auto [step, type, factors, low] = take_product(decoder);
  const Register addend = decoder.read(3, type);
  if (low && decoder.opcode() == "mad" && decoder.modifiers_left().empty()) {
    emit(decoder, quick<low_product_plus<U32>, low_product_plus<U64>>(type), decoder.write(0, type),
         {factors[0], factors[1], addend});
  } else {
    emit_sum(decoder, type, false, emit(decoder, step, type, factors), addend);
  }
}

void decode_integer_division(Decoder& decoder) {
  const Type type = take_integer(decoder);
  const bool remainder = decoder.opcode() == "rem";
  const Register a = read_extended(decoder, 1, type), b = read_extended(decoder, 2, type);
  Step step = is_signed(type) ? quick<signed_quotient>(8) : quick<unsigned_quotient>(8);
  if (type.wide()) step = plain<long_division>({.type = type, .variant = remainder, .wide = wide_if(type)}, 50);
  if (remainder && !type.wide()) {
    emit(decoder, quick<remainder_from>(), decoder.write(0, type), {a, b, emit(decoder, step, type, {a, b})});
  } else {
    emit(decoder, step, decoder.write(0, type), {a, b});
  }
}

void decode_integer_extreme(Decoder& decoder) {
  const bool relu = decoder.take("relu"), maximum = decoder.opcode() == "max";
  const Type type = take_integer_or_pair(decoder);
  Step step = plain<any_extreme>({.type = type, .variant = maximum, .saturates = relu, .wide = wide_if(type)});
  if (!relu && type.count == 1 && !type.wide()) {
    if (is_signed(type)) {
      step = maximum ? quick<greatest<S32>>() : quick<least<S32>>();
    } else {
      step = maximum ? quick<greatest<U32>>() : quick<least<U32>>();
    }
  }
  emit(decoder, step, decoder.write(0, type), {read_extended(decoder, 1, type), read_extended(decoder, 2, type)});
}

void decode_integer_abs(Decoder& decoder) {
  const Type type = take_integer(decoder);
  const Register a = read_extended(decoder, 1, type);
  if (type.wide()) {
    emit(decoder, plain<distance_plus>({.type = type, .wide = wide_if(type)}), decoder.write(0, type), {a});
  } else {
    emit(decoder, quick<absolute>(), decoder.write(0, type), {a});
  }
}

void decode_integer_neg(Decoder& decoder) {
  const Type type = take_integer(decoder);
  emit_sum(decoder, type, true, decoder.constant(0, type), decoder.read(1, type));
}

void decode_sad(Decoder& decoder) {
  const Type type = take_integer(decoder);
  emit(decoder, plain<distance_plus>({.type = type, .wide = wide_if(type)}), decoder.write(0, type),
       read_sources(decoder, type, 3));
}

void decode_dot_product(Decoder& decoder) {
  const bool a_signed = is_signed(decoder.take_type());
  const U32 b_sign = is_signed(decoder.take_type()) ? 0x80 : 0;
  Step step = quick<dot_of_bytes>(4, {a_signed ? 0x80U : 0, b_sign});
  if (decoder.opcode() == "dp2a") {
    const auto half = decoder.take_one_of({"lo", "hi"});
    require(half.has_value());
    step = quick<dot_of_halves>(2, {a_signed ? 0x8000U : 0, b_sign, 16 * *half});
  }
  emit(decoder, step, decoder.write(0, types::b32), read_sources(decoder, types::b32, 3));
}

template <Family for_integers>
void decode_by_type(Decoder& decoder) {
  if (!decode_if_float(decoder)) for_integers(decoder);
}

}  // namespace

Step extension(Type type) {
  const U32 mask = low_bits(type.bits);
  return quick<extend>(1, {mask, is_signed(type) ? mask / 2 + 1 : 0});
}

Register read_extended(Decoder& decoder, std::size_t index, Type type) {
  if (type.bytes() >= 4) return decoder.read(index, type);
  if (decoder.operand(index).is == Operand::Is::integer && !decoder.operand(index).negated) {
    return decoder.constant(static_cast<U32>(extended(decoder.operand(index).value, type)), types::b32);
  }
  return emit(decoder, extension(type), types::b32, {decoder.read(index, type)});
}

void add_integers(Families& families) {
  families["add"] = families["sub"] = decode_by_type<decode_integer_sum>;
  families["addc"] = families["subc"] = decode_integer_sum;
  families["mul"] = decode_by_type<decode_integer_product>;
  families["mul24"] = decode_integer_product;
  families["mad"] = decode_by_type<decode_integer_mad>;
  families["madc"] = families["mad24"] = decode_integer_mad;
  families["div"] = decode_by_type<decode_integer_division>;
  families["rem"] = decode_integer_division;
  families["min"] = families["max"] = decode_by_type<decode_integer_extreme>;
  families["abs"] = decode_by_type<decode_integer_abs>;
  families["neg"] = decode_by_type<decode_integer_neg>;
  families["sad"] = decode_sad;
  families["dp4a"] = families["dp2a"] = decode_dot_product;
}

}  // namespace warplab::emulator::arithmetic
