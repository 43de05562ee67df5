// cvt, between all types of integers and floats.
#include <algorithm>
#include <cmath>

#include "grader/emulator/arithmetic/families.h"
#include "grader/emulator/arithmetic/float_bits.h"

namespace warplab::emulator::arithmetic {
namespace {

template <class To, class From>
To cast(From a) {
  return static_cast<To>(a);
}

U32 half_to_float(U32 a) { return result_bits(from_half(a)); }

// Where the conversion itself cannot flush, a GPU multiplies by one, and a NaN loses its payload.
U32 flushed_by_product(float a) { return blend(std::fabs(a) < 0x1p-126F, bits_of(a) & 0x80000000U, result_bits(a)); }

U32 bfloat_to_float(U32 a) { return a << 16; }

U32 float_to_half(float a) { return to_half(a); }

U32 float_to_bfloat(float a) { return to_bfloat(a); }

// All bits if the float's sign is set, or else none.
U32 sign_mask(float a) { return std::bit_cast<S32>(a) >> 31; }

// Adding 2^23 drops the fraction. The options are the bits of 1 or of 0: whether the magnitude of a positive and of a
// negative value is rounded up, and then the same for down.
U32 integral_float(float a, Options steps) {
  const U32 negative = sign_mask(a);
  const float magnitude = std::fabs(a), nearest = magnitude + 0x1p23F - 0x1p23F;
  const U32 up = ((steps[0] & ~negative) | (steps[1] & negative)) & sign_mask(nearest - magnitude);
  const U32 down = ((steps[2] & ~negative) | (steps[3] & negative)) & sign_mask(magnitude - nearest);
  const U32 rounded = bits_of(nearest + std::bit_cast<float>(up) - std::bit_cast<float>(down)) | negative << 31;
  return result_bits(std::bit_cast<float>(blend(magnitude < 0x1p23F, rounded, bits_of(a))));
}

Step rounding_to_integral(Rounding rounding) {
  const auto step_if = [](bool holds) { return holds ? bits_of(1.0F) : 0; };
  const bool up = rounding == Rounding::up, down = rounding == Rounding::down, cuts = rounding == Rounding::toward_zero;
  return quick<integral_float>(3, {step_if(up), step_if(down), step_if(down || cuts), step_if(up || cuts)});
}

// A value out of range gives the nearest in range, and NaN gives 0. In C++ both are undefined. The options are the
// magnitudes of the least and the greatest value.
U32 truncated_float(float a, Options limits) {
  const U32 negative = sign_mask(a), magnitude = bits_of(a) & 0x7fffffffU;
  const auto at_least = [&](U32 bits) -> U32 { return static_cast<S32>(bits - 1 - magnitude) >> 31; };
  const U32 large = at_least(bits_of(0x1p31F));
  const U32 small = static_cast<S32>(std::bit_cast<float>(magnitude & ~large));
  const U32 whole = small | ((magnitude << 8 | 0x80000000U) & large) | at_least(bits_of(0x1p32F));
  const U32 limit = (limits[0] & negative) | (limits[1] & ~negative), within = whole < limit ? whole : limit;
  return ((within ^ negative) - negative) & ~at_least(0x7f800001);
}

U64 least_of(Type type) { return is_signed(type) ? ~low_bits(type.bits - 1) : 0; }

U64 greatest_of(Type type) { return low_bits(type.bits - is_signed(type)); }

U64 clamped_integer(const Form& form, const Sources& in) {
  const U64 value = extended(in.a, form.source);
  if (is_signed(form.source) && static_cast<S64>(value) < 0) return std::max<S64>(value, least_of(form.type));
  return std::min(value, greatest_of(form.type));
}

U64 integer_to_float(const Form& form, const Sources& in) {
  const U64 value = extended(in.a, form.source);
  const bool negative = is_signed(form.source) && static_cast<S64>(value) < 0;
  return to_format(format_of(form.type), negative, negative ? -value : value, 0, form.rounding);
}

double integral(double value, Rounding rounding) {
  if (rounding == Rounding::toward_zero) return std::trunc(value);
  if (rounding == Rounding::down) return std::floor(value);
  return rounding == Rounding::up ? std::ceil(value) : std::nearbyint(value);
}

U64 float_to_integer(const Form& form, const Sources& in) {
  const double value = integral(from_format(format_of(form.source), in.a), form.rounding);
  if (std::isnan(value)) {
    return form.source.wide() || form.type.wide() ? extended(U64{1} << (form.type.bits - 1), form.type) : 0;
  }
  if (value >= static_cast<double>(greatest_of(form.type))) return greatest_of(form.type);
  if (value <= static_cast<double>(static_cast<S64>(least_of(form.type)))) return least_of(form.type);
  return value < 0 ? static_cast<S64>(value) : static_cast<U64>(value);
}

// To or from a double, a NaN keeps its sign and the upper bits of its payload.
U64 converted_nan(const Form& form, U64 bits) {
  const FloatFormat &from = format_of(form.source), &to = format_of(form.type);
  if (!form.source.wide() && !form.type.wide()) return to.nan();
  const U64 payload = bits << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
  return ((bits & from.sign()) != 0 ? to.sign() : 0) | to.infinity() | to.smallest_normal() / 2 | payload;
}

// For satfinite, which leaves no infinity.
U64 rounded_to(const FloatFormat& format, double value, const Form& form) {
  const U64 bits = to_format(format, value, form.rounding);
  return form.finite && !std::isnan(value) && format.magnitude(bits) == format.infinity() ? bits - 1 : bits;
}

// The variant is 1 if the value is rounded to an integer.
U64 float_to_float(const Form& form, const Sources& in) {
  const double value = from_format(format_of(form.source), in.a);
  if (std::isnan(value)) return converted_nan(form, in.a);
  return rounded_to(format_of(form.type), form.variant == 1 ? integral(value, form.rounding) : value, form);
}

// Saturation is relu. With rna, a GPU takes no care of NaN: it cuts the bits off, and satfinite takes one step down.
U64 float_to_tensor_float(const Form& form, const Sources& in) {
  const double value = from_format(formats::f32, in.a);
  if (std::isnan(value) && form.rounding == Rounding::nearest_away) return ((in.a >> 13) - form.finite) << 13;
  return rounded_to(formats::tf32, form.saturates && value <= 0 ? 0 : value, form) << 13;
}

// The variant is 0 for e4m3 and 1 for e5m2. Saturation is relu.
U64 floats_to_eighths(const Form& form, const Sources& in) {
  const auto byte_of = [&](U64 bits) {
    const double value = from_format(format_of(form.source), bits);
    return rounded_to(form.variant == 0 ? formats::e4m3 : formats::e5m2, form.saturates && value <= 0 ? 0 : value,
                      form);
  };
  return form.source.count == 2 ? byte_of(in.a >> 16) << 8 | byte_of(in.a) : byte_of(in.a) << 8 | byte_of(in.b);
}

U64 eighths_to_halves(const Form& form, const Sources& in) {
  const auto half_of = [&](std::uint8_t bits) -> U64 {
    const float value = form.variant == 0 ? from_e4m3(bits) : from_e5m2(bits);
    return to_half(form.saturates && value <= 0 ? 0 : value);
  };
  return half_of(in.a >> 8) << 16 | half_of(in.a);
}

U64 packed_integers(const Form& form, const Sources& in) {
  const auto field = [&](U64 bits) { return clamped_integer(form, {bits, 0, 0, 0}) & low_bits(form.type.bits); };
  return (in.c << form.type.bits | field(in.a)) << form.type.bits | field(in.b);
}

void decode_pack(Decoder& decoder) {
  const auto index = decoder.take_one_of({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  require(index && decoder.take("sat") && decoder.take("s32"));
  const Type field{*index % 2 == 1 ? Type::Is::signed_integer : Type::Is::unsigned_integer,
                   static_cast<std::uint8_t>(2 << *index / 2)};
  emit(decoder, plain<packed_integers>({.type = field, .source = types::s32}, 50), decoder.write(0, types::b32),
       read_sources(decoder, types::b32, decoder.take("b32") ? 3 : 2));
}

void decode_eighths(Decoder& decoder) {
  const bool widens = decoder.modifiers_left().back().starts_with("e");
  const std::uint8_t variant = decoder.take_one_of({"e4m3x2", "e5m2x2"}).value_or(0);
  const Type other = decoder.take_type();
  const Form form{.source = other, .variant = variant, .saturates = decoder.take("relu"), .finite = true};
  require(decoder.take("rn") && other.is == Type::Is::floating && other.bytes() == 4);
  if (widens) {
    require(other.count == 2);
    emit(decoder, plain<eighths_to_halves>(form, 80), decoder.write(0, other), read_sources(decoder, types::b16, 1));
  } else {
    require(decoder.take("satfinite"));
    emit(decoder, plain<floats_to_eighths>(form, 150), decoder.write(0, types::b16),
         read_sources(decoder, other, other.count == 2 ? 1 : 2));
  }
}

// A narrow result fills its register, which may be wider than its type.
void emit_between_integers(Decoder& decoder, const Form& form) {
  const Type to = form.type, from = form.source;
  const Register result = decoder.write(0, to);
  if (decoder.take("sat")) {
    emit(decoder, plain<clamped_integer>(form), result, read_sources(decoder, from, 1));
    return;
  }
  // The steps only move bits, as when a struct with padding is packed.
  Register value = decoder.read(1, to.wide() || from.bits < 32 ? from : Type{from.is, 32});
  const auto extend_into = [&](Type type, Register into) {
    value = emit_move(decoder, extension(type), into, {value});
  };
  if (from.bits < 32 && from.bits < to.bits) {
    if (to.bits == 32) return extend_into(from, result);
    extend_into(from, decoder.temporary(types::b32));
  }
  if (!to.wide()) return extend_into(to, result);
  const Step step = from.wide()       ? quick<cast<U64, U64>>()
                    : is_signed(from) ? quick<cast<S64, S32>>()
                                      : quick<cast<U64, U32>>();
  emit_move(decoder, step, result, {value});
}

// The quick step where there is one. An integer has been extended to 32 bits, and a float rounded for a narrow integer.
Step conversion(const Form& form) {
  const Type to = form.type, from = form.source;
  const bool nearest = form.rounding == Rounding::nearest_even && form.variant == 0 && !form.finite;
  if (from.integer()) {
    const bool fits_int = from.bits < 32 || from == types::s32;
    if (nearest && to == types::f32 && !from.wide()) {
      return fits_int ? quick<cast<float, S32>>() : quick<cast<float, U32>>(2);
    }
    return to == types::f64 && fits_int ? quick<cast<double, S32>>() : plain<integer_to_float>(form, 100);
  }
  if (to.integer()) {
    if (from != types::f32 || to.wide()) return plain<float_to_integer>(form, 150);
    return quick<truncated_float>(3, {static_cast<U32>(-least_of(to)), static_cast<U32>(greatest_of(to))});
  }
  if (to.is == Type::Is::tensor_float) return plain<float_to_tensor_float>(form, 80);
  if (to == from && to.bits >= 32 && nearest) return quick<cast<U32, U32>, cast<U64, U64>>(to);
  if (from.bits == 16 && to == types::f32) return widening_to_float(from);
  if (nearest && from == types::f32) {
    if (to == types::f64) return quick<cast<double, float>>();
    if (to.bits == 16) return to.is == Type::Is::bfloat ? quick<float_to_bfloat>(2) : quick<float_to_half>(3);
  }
  return nearest && from == types::f64 && to == types::f32 ? quick<cast<float, double>>()
                                                           : plain<float_to_float>(form, 200);
}

void emit_with_floats(Decoder& decoder, Form form) {
  const Type whole = form.type, from = form.source;
  form.type.count = 1;
  const Type to = form.type;
  const auto to_integral = decoder.take_one_of({"rni", "rzi", "rmi", "rpi"});
  form.variant = to_integral.has_value();
  form.rounding = static_cast<Rounding>(to_integral ? *to_integral
                                                    : decoder.take_one_of({"rn", "rz", "rm", "rp", "rna"}).value_or(0));
  form.finite = decoder.take("satfinite");
  form.saturates = to.is == Type::Is::tensor_float && decoder.take("relu");
  const bool flushes = decoder.take("ftz"), saturates = decoder.take("sat") && !to.integer();

  std::vector<Step> steps;
  const bool rounds_first = to_integral && from == types::f32 && !to.wide();
  if (rounds_first && (to == from || form.rounding != Rounding::toward_zero)) {
    steps.push_back(rounding_to_integral(form.rounding));
  }
  if (to != from || (to_integral ? !rounds_first : !saturates)) steps.push_back(conversion(form));
  if (flushes && to == types::f32) steps.push_back(from.wide() ? flush_to_zero(to) : quick<flushed_by_product>());
  if (saturates) steps.push_back(saturation(to));
  if (decoder.take("relu")) steps.push_back(rectification(to));
  const auto convert = [&](std::size_t index, Register result) {
    Register value = from.integer() ? read_extended(decoder, index, from) : decoder.read(index, from);
    if (flushes && from == types::f32 && to != types::f16)
      value = emit(decoder, quick<flushed_by_product>(), from, {value});
    emit_chain(decoder, steps, to, result, {value});
    return result;
  };
  if (whole.count == 1) {
    convert(1, decoder.write(0, to));
  } else {
    emit(decoder, byte_permutation(0x5410), decoder.write(0, whole),
         {convert(2, decoder.temporary(to)), convert(1, decoder.temporary(to))});
  }
}

void decode_cvt(Decoder& decoder) {
  if (decoder.take("pack")) return decode_pack(decoder);
  for (const std::string_view modifier : decoder.modifiers_left()) {
    if (modifier == "e4m3x2" || modifier == "e5m2x2") return decode_eighths(decoder);
  }
  const Type to = decoder.take_type(), from = decoder.take_type();
  for (const Type type : {to, from}) require(type.bits >= (type.integer() ? 8 : 16) && type.bits <= 64);
  require(from.count == 1 && (to.count == 1 || !to.integer()));
  require(to.is != Type::Is::tensor_float || from == types::f32);
  const Form form{.type = to, .source = from, .wide = static_cast<std::uint8_t>(wide_if(to, 1) | wide_if(from, 2))};
  if (to.integer() && from.integer()) {
    emit_between_integers(decoder, form);
  } else {
    emit_with_floats(decoder, form);
  }
}

}  // namespace

Step widening_to_float(Type type) {
  return type.is == Type::Is::bfloat ? quick<bfloat_to_float>() : quick<half_to_float>(3);
}

void add_conversions(Families& families) { families["cvt"] = decode_cvt; }

}  // namespace warplab::emulator::arithmetic
