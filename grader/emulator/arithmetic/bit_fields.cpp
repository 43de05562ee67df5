// Instructions that count, find, extract and insert bits.
#include <algorithm>

#include "grader/emulator/arithmetic/families.h"

namespace warplab::emulator::arithmetic {
namespace {

constexpr U64 no_such_bit = UINT32_MAX;

U64 ones(const Form&, const Sources& in) { return std::popcount(in.a); }

U64 leading_zeros(const Form& form, const Sources& in) { return form.type.bits - std::bit_width(in.a); }

// The variant is 1 for the shift that would bring it to the top.
U64 highest_bit(const Form& form, const Sources& in) {
  const U64 value = extended(in.a, form.type);
  const U64 width = std::bit_width(is_signed(form.type) && static_cast<S64>(value) < 0 ? ~value : value);
  if (width == 0) return no_such_bit;
  return form.variant == 1 ? form.type.bits - width : width - 1;
}

U64 nth_set_bit(const Form&, const Sources& in) {
  const S64 offset = static_cast<S32>(in.c);
  if (offset == 0) return in.b < 32 && (in.a >> in.b & 1) != 0 ? in.b : no_such_bit;
  S64 wanted = offset < 0 ? -offset : offset;
  for (U64 place = in.b; place < 32; place += offset < 0 ? -1 : 1) {
    if ((in.a >> place & 1) != 0 && --wanted == 0) return place;
  }
  return no_such_bit;
}

U64 reversed(const Form& form, const Sources& in) {
  U64 bits = __builtin_bswap64(in.a);
  bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
  return bits >> (64 - form.type.bits);
}

// For a word, a GPU looks only at the lowest byte of a start or a length.
U64 field_count(const Form& form, U64 count) { return form.type.wide() ? count : count & 0xff; }

U64 extracted_field(const Form& form, const Sources& in) {
  const U64 width = form.type.bits, start = field_count(form, in.b), length = field_count(form, in.c);
  if (start >= width) return length > 0 ? extended(in.a >> (width - 1), is_signed(form.type), true) : 0;
  return extended(in.a >> start, std::min(length, width - start), is_signed(form.type));
}

U64 inserted_field(const Form& form, const Sources& in) {
  const U64 start = field_count(form, in.c);
  if (start >= 64) return in.b;
  const U64 mask = low_bits(field_count(form, in.d)) << start;
  return (in.b & ~mask) | (in.a << start & mask);
}

U64 within_a_word(const Form& form, U64 count) { return form.saturates ? std::min<U64>(count, 32) : count & 31; }

U64 field_mask(const Form& form, const Sources& in) {
  return low_bits(within_a_word(form, in.b)) << within_a_word(form, in.a);
}

U64 extended_field(const Form& form, const Sources& in) {
  return extended(in.a, within_a_word(form, in.b), is_signed(form.type));
}

Type take_word(Decoder& decoder) {
  const Type type = decoder.take_type();
  require(type.integer() && (type.bits == 32 || type.bits == 64));
  return type;
}

template <LaneFunction function>
void decode_count(Decoder& decoder) {
  const Type type = take_word(decoder);
  const bool shift_amount = decoder.opcode() == "bfind" && decoder.take("shiftamt");
  emit(decoder, plain<function>({.type = type, .variant = shift_amount, .wide = wide_if(type, 0b10)}),
       decoder.write(0, types::u32), read_sources(decoder, type, 1));
}

void decode_fns(Decoder& decoder) {
  require(decoder.take_type() == types::b32);
  emit(decoder, plain<nth_set_bit>({}, 100), decoder.write(0, types::b32), read_sources(decoder, types::b32, 3));
}

void decode_brev(Decoder& decoder) {
  const Type type = take_word(decoder);
  emit(decoder, plain<reversed>({.type = type, .wide = wide_if(type)}), decoder.write(0, type),
       read_sources(decoder, type, 1));
}

void decode_bfe(Decoder& decoder) {
  const Type type = take_word(decoder);
  emit(decoder, plain<extracted_field>({.type = type, .wide = wide_if(type, 0b11)}), decoder.write(0, type),
       {decoder.read(1, type), decoder.read(2, types::u32), decoder.read(3, types::u32)});
}

// Compilers build a word with it, part by part, from one that is not set.
void decode_bfi(Decoder& decoder) {
  const Type type = take_word(decoder);
  emit_move(decoder, plain<inserted_field>({.type = type, .wide = wide_if(type, 0b111)}), decoder.write(0, type),
            {decoder.read(1, type), decoder.read(2, type), decoder.read(3, types::u32), decoder.read(4, types::u32)});
}

template <LaneFunction function>
void decode_with_width(Decoder& decoder) {
  const auto clamps = decoder.take_one_of({"wrap", "clamp"});
  const Type type = take_word(decoder);
  require(clamps && !type.wide());
  emit(decoder, plain<function>({.type = type, .saturates = *clamps != 0}), decoder.write(0, type),
       read_sources(decoder, type, 2));
}

}  // namespace

void add_bit_fields(Families& families) {
  families["popc"] = decode_count<ones>;
  families["clz"] = decode_count<leading_zeros>;
  families["bfind"] = decode_count<highest_bit>;
  families["fns"] = decode_fns;
  families["brev"] = decode_brev;
  families["bfe"] = decode_bfe;
  families["bfi"] = decode_bfi;
  families["bmsk"] = decode_with_width<field_mask>;
  families["szext"] = decode_with_width<extended_field>;
}

}  // namespace warplab::emulator::arithmetic
