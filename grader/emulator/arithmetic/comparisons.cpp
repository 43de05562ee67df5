// Comparisons, and choices between two values.
#include "grader/emulator/arithmetic/families.h"
#include "grader/emulator/arithmetic/float_bits.h"

namespace warplab::emulator::arithmetic {
namespace {

// Two values are in one of four relations. A comparison is the set of those for which it is true.
constexpr U32 if_less = 1, if_equal = 2, if_greater = 4, if_unordered = 8;

// The options are the results for the four relations.
template <class T>
U32 compared(T a, T b, Options results) {
  const auto mask = [](bool holds) { return -static_cast<U32>(holds); };
  if constexpr (std::is_integral_v<T>) {
    return results[1] ^ (mask(a < b) & (results[0] ^ results[1])) ^ (mask(a > b) & (results[2] ^ results[1]));
  } else {
    return results[3] ^ (mask(a < b) & (results[0] ^ results[3])) ^ (mask(a == b) & (results[1] ^ results[3])) ^
           (mask(a > b) & (results[2] ^ results[3]));
  }
}

template <class T>
T chosen(T a, T b, U32 predicate) {
  return b ^ ((a ^ b) & -T{predicate});
}

// The variant has a bit for each of zero, subnormal, normal, infinite and NaN.
U64 is_of_class(const Form& form, const Sources& in) {
  const FloatFormat& format = format_of(form.type);
  const U64 magnitude = format.magnitude(in.a);
  const int category = (magnitude > 0) + (magnitude >= format.smallest_normal()) + (magnitude >= format.infinity()) +
                       (magnitude > format.infinity());
  return form.variant >> category & 1;
}

// Truth tables, indexed by the comparison and by twice the other predicate.
constexpr U32 as_it_is = 0b1010;
constexpr std::array<U32, 3> and_or_xor{0b1000, 0b1110, 0b0110};

// The operands are p, q, the comparison for each, and the other predicate. One handler writes both, since either may
// be a source or the guard.
void combine_predicates(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const auto column = [&](std::size_t index) { return warp.values<U32>(instruction.operands[index]); };
  const U32 *first = column(2), *second = column(3), *other = column(4);
  const U32 table = instruction.options[0], flip = instruction.options[1];
  PerLane<U32> p, q;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) {
    p[lane] = table >> ((first[lane] + 2 * other[lane]) & 3) & 1;
    q[lane] = table >> (((second[lane] ^ flip) + 2 * other[lane]) & 3) & 1;
  }
  set_lanes(column(0), p, lanes);
  set_lanes(column(1), q, lanes);
}

U32 take_relations(Decoder& decoder) {
  constexpr U32 ordered = if_less | if_equal | if_greater;
  // In this order, an index is its own set of relations, less one.
  const auto index =
      decoder.take_one_of({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (index) return *index + 1;
  const auto of_unsigned = decoder.take_one_of({"lo", "ls", "hi", "hs"});
  require(of_unsigned.has_value());
  return std::array{if_less, ordered - if_greater, if_greater, ordered - if_less}[*of_unsigned];
}

Step comparison(Type type, U32 relations) {
  const Options results{(relations & if_less) != 0, (relations & if_equal) != 0, (relations & if_greater) != 0,
                        (relations & if_unordered) != 0};
  if (!type.integer()) return quick<compared<float>, compared<double>>(type, 1, results);
  return is_signed(type) ? quick<compared<S32>, compared<S64>>(type, 1, results)
                         : quick<compared<U32>, compared<U64>>(type, 1, results);
}

// An operand as `comparison` takes it. `half` picks from a pair.
Register comparable(Decoder& decoder, std::size_t index, Type type, bool flushes, unsigned half = 0) {
  if (type.integer()) return read_extended(decoder, index, type);
  Register value = decoder.read(index, type);
  if (flushes) value = emit(decoder, flush_to_zero(type), type, {value});
  if (half == 1) value = emit(decoder, right_shift(types::u32), type, {value, decoder.constant(16, types::u32)});
  return type.bits == 16 ? emit(decoder, widening_to_float(type), types::f32, {value}) : value;
}

// What setp and set share. `q` is the opposite of `p` or, for a pair, the comparison of the upper halves.
void emit_comparison(Decoder& decoder, Type type, Register p, std::optional<Register> q) {
  require(type != types::pred && type.bits >= 16 && type.bits <= 64);
  const Step step = comparison(type, take_relations(decoder));
  const bool flushes = decoder.take("ftz");
  const auto compare = [&](unsigned half, Register result) {
    return emit(decoder, step, result,
                {comparable(decoder, 1, type, flushes, half), comparable(decoder, 2, type, flushes, half)});
  };
  const auto operation = decoder.take_one_of({"and", "or", "xor"});
  if (!operation && !q) {
    compare(0, p);
    return;
  }
  const Register first = compare(0, decoder.temporary(types::pred));
  const Register second = type.count == 2 ? compare(1, decoder.temporary(types::pred)) : first;
  const Register other = operation ? decoder.read(3, types::pred) : first;
  Instruction& instruction = decoder.emit(vectorised<combine_predicates>(),
                                          {p, q ? *q : decoder.temporary(types::pred)}, {first, second, other});
  instruction.options = {operation ? and_or_xor[*operation] : as_it_is, type.count == 1};
  instruction.cost = 2;
}

void decode_setp(Decoder& decoder) {
  const Type type = decoder.take_type();
  const std::vector<Register> results = decoder.write_all(decoder.operand(0), types::pred);
  require(results.size() == 1 || results.size() == 2);
  emit_comparison(decoder, type, results[0], results.size() == 2 ? std::optional(results[1]) : std::nullopt);
}

Step choice(Type type) { return quick<chosen<U32>, chosen<U64>>(type); }

void decode_set(Decoder& decoder) {
  const Type result = decoder.take_type(), type = decoder.take_type();
  require(!result.wide());
  const U64 truth = !result.integer() ? format_of(result).one() : type.count == 2 ? 0xffff : UINT32_MAX;
  const auto emit_value = [&](Register to, U64 bits, Register predicate) {
    return emit(decoder, choice(types::b32), to,
                {decoder.constant(bits, types::b32), decoder.constant(0, types::b32), predicate});
  };
  const Register p = decoder.temporary(types::pred);
  if (type.count == 1) {
    emit_comparison(decoder, type, p, std::nullopt);
    emit_value(decoder.write(0, result), truth, p);
    return;
  }
  const Register q = decoder.temporary(types::pred);
  emit_comparison(decoder, type, p, q);
  emit(
      decoder, bitwise_or(), decoder.write(0, result),
      {emit_value(decoder.temporary(types::b32), truth, p), emit_value(decoder.temporary(types::b32), truth << 16, q)});
}

void decode_selp(Decoder& decoder) {
  const Type type = decoder.take_type();
  emit_move(decoder, choice(type), decoder.write(0, type),
            {decoder.read(1, type), decoder.read(2, type), decoder.read(3, types::pred)});
}

void decode_slct(Decoder& decoder) {
  const Type type = decoder.take_type(), tested = decoder.take_type();
  require(tested == types::s32 || tested == types::f32);
  const Register not_negative =
      emit(decoder, comparison(tested, if_equal | if_greater), types::pred,
           {comparable(decoder, 3, tested, decoder.take("ftz")), decoder.constant(0, types::b32)});
  emit_move(decoder, choice(type), decoder.write(0, type),
            {decoder.read(1, type), decoder.read(2, type), not_negative});
}

void decode_testp(Decoder& decoder) {
  // Zero counts as normal.
  static constexpr std::array<std::uint8_t, 6> classes{0b00111, 0b01000, 0b01111, 0b10000, 0b00101, 0b00010};
  const auto test = decoder.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const Type type = decoder.take_type();
  require(test && (type == types::f32 || type == types::f64));
  emit(decoder, plain<is_of_class>({.type = type, .variant = classes[*test], .wide = wide_if(type, 0b10)}),
       decoder.write(0, types::pred), read_sources(decoder, type, 1));
}

}  // namespace

void add_comparisons(Families& families) {
  families["setp"] = decode_setp;
  families["set"] = decode_set;
  families["selp"] = decode_selp;
  families["slct"] = decode_slct;
  families["testp"] = decode_testp;
}

}  // namespace warplab::emulator::arithmetic
