// Arithmetic on floats of all sizes. What ftz, sat and relu ask for are steps of their own, before and after it.
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstring>

#include "grader/emulator/arithmetic/families.h"
#include "grader/emulator/arithmetic/float_bits.h"

namespace warplab::emulator::arithmetic {
namespace {

template <class Real>
BitsOf<Real> float_sum(Real a, Real b) {
  return result_bits(a + b, a, b);
}

template <class Real>
BitsOf<Real> float_difference(Real a, Real b) {
  return result_bits(a - b, a, b);
}

template <class Real>
BitsOf<Real> float_product(Real a, Real b) {
  return result_bits(a * b, a, b);
}

template <class Real>
BitsOf<Real> fused(Real a, Real b, Real c) {
  return result_bits(std::fma(a, b, c), a, c, b);
}

template <class Real>
BitsOf<Real> float_quotient(Real a, Real b) {
  return result_bits(a / b, b, a);
}

template <class Real>
BitsOf<Real> square_root(Real a) {
  return result_bits(std::sqrt(a), a);
}

// An inexact value gets an odd last bit. A later rounding to fewer digits then gives what one rounding would.
template <class Real, class Error>
Real rounded_to_odd(Real nearest, Error error) {
  using Bits = BitsOf<Real>;
  const Bits too_large = bits_of(nearest) >> (8 * sizeof(Real) - 1) ^ bits_of(error) >> (8 * sizeof(Error) - 1);
  return std::bit_cast<Real>(blend<Bits>(std::fabs(error) > 0, (bits_of(nearest) - too_large) | 1, bits_of(nearest)));
}

template <class Real>
Real sum_rounded_to_odd(Real a, Real b) {
  const Real sum = a + b, b_kept = sum - a;
  return rounded_to_odd(sum, (a - (sum - b_kept)) + (b - b_kept));
}

// It also serves a single half, since anything may lie above that. The products are exact.
U32 fused_halves(U32 a, U32 b, U32 c) {
  const auto half_at = [&](unsigned shift) -> U32 {
    return to_half(sum_rounded_to_odd(from_half(a >> shift) * from_half(b >> shift), from_half(c >> shift)));
  };
  return half_at(0) | half_at(16) << 16;
}

U32 fused_bfloats(U32 a, U32 b, U32 c) {
  const auto bfloat_at = [&](unsigned shift) -> U32 {
    const double product = double{from_bfloat(a >> shift)} * from_bfloat(b >> shift);
    const auto sum = sum_rounded_to_odd<double>(product, from_bfloat(c >> shift));
    return to_bfloat(rounded_to_odd(static_cast<float>(sum), sum - static_cast<float>(sum)));
  };
  return bfloat_at(0) | bfloat_at(16) << 16;
}

U32 flushed_float(float a) { return blend(std::fabs(a) < 0x1p-126F, bits_of(a) & 0x80000000U, bits_of(a)); }

U64 flushed(const Form& form, const Sources& in) {
  const FloatFormat& format = format_of(form.type);
  return format.magnitude(in.a) < format.smallest_normal() ? in.a & format.sign() : in.a;
}

// A GPU flushes a product that is subnormal when rounded to all its digits, even if fewer would round it up to a normal
// one. Twice the product has all those digits.
U32 flushed_unless_normal(float result, float twice) {
  return blend(std::fabs(twice) < 0x1p-125F, bits_of(result) & 0x80000000U, result_bits(result));
}

float without_subnormal(float a) { return std::bit_cast<float>(flushed_float(a)); }

U32 flushing_product(float a, float b) {
  a = without_subnormal(a);
  b = without_subnormal(b);
  return flushed_unless_normal(a * b, (a + a) * b);
}

U32 flushing_fused(float a, float b, float c) {
  a = without_subnormal(a);
  b = without_subnormal(b);
  c = without_subnormal(c);
  return flushed_unless_normal(std::fma(a, b, c), std::fma(a + a, b, c + c));
}

U64 flushing_fused_half(const Form& form, const Sources& in) {
  const auto value = [&](U64 bits) { return from_half(flushed(form, {bits, 0, 0, 0})); };
  const float sum = sum_rounded_to_odd(value(in.a) * value(in.b), value(in.c));
  const bool tiny = formats::f16.magnitude(to_half(2 * sum)) < 2 * formats::f16.smallest_normal();
  return tiny ? to_half(sum) & formats::f16.sign() : to_half(sum);
}

// Orders floats as integers, with -0 before +0.
S32 rank_of(float value) {
  const auto bits = std::bit_cast<S32>(value);
  return bits ^ (bits >> 31 & INT32_MAX);
}

template <bool maximum>
U32 float_extreme(float a, float b) {
  const bool beats = maximum ? rank_of(a) > rank_of(b) : rank_of(a) < rank_of(b);
  return result_bits(std::bit_cast<float>(blend((b != b) | (beats & (a == a)), bits_of(a), bits_of(b))));
}

// The bits of an extreme's variant.
constexpr std::uint8_t takes_maximum = 1, passes_nan = 2, xors_signs = 4;

U64 any_float_extreme(const Form& form, const Sources& in) {
  const FloatFormat& format = format_of(form.type);
  const bool a_nan = format.is_nan(in.a), b_nan = format.is_nan(in.b);
  if ((a_nan && b_nan) || ((a_nan || b_nan) && (form.variant & passes_nan) != 0)) {
    return form.type.wide() ? in.b | quiet_bit : format.nan();
  }
  const bool by_magnitude = (form.variant & xors_signs) != 0;
  const auto rank = [&](U64 bits) -> S64 {
    return (bits & format.sign()) != 0 && !by_magnitude ? ~format.magnitude(bits) : format.magnitude(bits);
  };
  const bool a_wins = b_nan || (!a_nan && (rank(in.a) > rank(in.b)) == ((form.variant & takes_maximum) != 0));
  const U64 winner = a_wins ? in.a : in.b;
  return by_magnitude ? format.magnitude(winner) | ((in.a ^ in.b) & format.sign()) : winner;
}

// The options are the sign bit to clear, and the one to flip.
U32 float_with_sign(U32 a, Options signs) { return result_bits(std::bit_cast<float>((a & ~signs[0]) ^ signs[1])); }

U64 double_with_sign(double a, Options signs) {
  return result_bits(std::bit_cast<double>((bits_of(a) & ~(U64{signs[0]} << 32)) ^ U64{signs[1]} << 32), a);
}

// The variant is 1 for neg.
U64 small_with_sign(const Form& form, const Sources& in) {
  const FloatFormat& format = format_of(form.type);
  if (format.is_nan(in.a)) return format.nan();
  return form.variant == 1 ? in.a ^ format.sign() : format.magnitude(in.a);
}

template <class Bits>
Bits with_sign_of(Bits a, Bits b) {
  constexpr Bits magnitude = ~Bits{0} >> 1;
  return (a & ~magnitude) | (b & magnitude);
}

U32 saturated_float(U32 a) { return blend(a > 0x7f800000U, 0U, a < 0x3f800000U ? a : 0x3f800000U); }

U64 saturated(const Form& form, const Sources& in) {
  const FloatFormat& format = format_of(form.type);
  return format.is_nan(in.a) || (in.a & format.sign()) != 0 ? 0 : std::min(format.magnitude(in.a), format.one());
}

U64 rectified(const Form& form, const Sources& in) {
  const FloatFormat& format = format_of(form.type);
  return format.is_nan(in.a) ? format.nan() : (in.a & format.sign()) != 0 ? 0 : in.a;
}

// A GPU reads these from tables. We give the closest value, which is within the error that PTX allows.
template <float (*function)(float)>
U64 approximated(const Form& form, const Sources& in) {
  if (form.type == types::f32) return result_bits(function(std::bit_cast<float>(static_cast<U32>(in.a))));
  return form.type.is == Type::Is::bfloat ? to_bfloat(function(from_bfloat(in.a))) : to_half(function(from_half(in.a)));
}

// rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 use and give only the upper word. The variant is 1 for the second.
U64 coarse_reciprocal(const Form& form, const Sources& in) {
  constexpr U64 upper_word = ~low_bits(32);
  const auto a = std::bit_cast<double>(in.a & upper_word);
  const double result = 1 / (form.variant == 1 ? std::sqrt(a) : a);
  return (std::isnan(result) ? formats::f64.nan() : bits_of(result) + (U64{1} << 31)) & upper_word;
}

// div.approx multiplies by the reciprocal, and has none for a divisor above 2^126.
U32 approximate_quotient(float a, float b) {
  const U32 huge = blend(std::fabs(b) > 0x1p126F, 0x7f800000U, 0U);
  const U32 divisor = blend(huge != 0, (bits_of(b) & 0x80000000U) | huge, bits_of(b));
  return result_bits(a / std::bit_cast<float>(divisor));
}

struct Directed {
  Handler handler;
  S64 mode;
};

void run_directed(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const auto [handler, mode] = std::bit_cast<Directed>(instruction.options);
  const int before = std::fegetround();
  std::fesetround(static_cast<int>(mode));
  handler(instruction, warp, lanes);
  std::fesetround(before);
}

// The same step, with the processor set to round as the statement says. The step has no options.
Step rounded_as_stated(Decoder& decoder, const Step& step) {
  static constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const unsigned mode = decoder.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0);
  if (mode == 0) return step;
  return {run_directed, std::bit_cast<Options>(Directed{step.handler, modes[mode]}),
          static_cast<std::uint16_t>(step.cost + 30)};
}

// One statement's work.
struct FloatWork {
  Decoder& decoder;
  Type type;
  bool flushes;

  std::vector<Register> sources(std::size_t count) const {
    std::vector<Register> in = read_sources(decoder, type, count);
    require(decoder.operand_count() == count + 1);
    if (flushes) {
      for (Register& source : in) source = emit(decoder, flush_to_zero(type), type, {source});
    }
    return in;
  }

  Register constant(double value) const {
    const U64 bits = to_format(format_of(type), value);
    return decoder.constant(type.count == 2 ? bits << 16 | bits : bits, type.wide() ? types::b64 : types::b32);
  }

  void finish(const Step& step, const std::vector<Register>& in) const {
    std::vector steps{step};
    if (flushes) steps.push_back(flush_to_zero(type));
    if (decoder.take("sat")) steps.push_back(saturation(type));
    if (decoder.take("relu")) steps.push_back(rectification(type));
    emit_chain(decoder, steps, type, decoder.write(0, type), in);
  }

  void finish_rounded(const Step& step, const std::vector<Register>& in) const {
    require(type.bits >= 32);
    finish(rounded_as_stated(decoder, step), in);
  }

  // For a step that flushes by itself.
  FloatWork unflushed() const { return {decoder, type, false}; }

  // The sources have not been flushed.
  void finish_fused(const std::vector<Register>& in) const {
    if (type.bits >= 32) {
      require(!flushes || !type.wide());
      return unflushed().finish_rounded(flushes ? quick<flushing_fused>(3) : quick<fused<float>, fused<double>>(type),
                                        in);
    }
    decoder.take("rn");
    if (type.is == Type::Is::bfloat) {
      require(!flushes);
      return finish(quick<fused_bfloats>(30), in);
    }
    unflushed().finish(flushes ? plain<flushing_fused_half>({.type = type}, 200) : quick<fused_halves>(30), in);
  }
};

// With 16 bits, a sum and a product are each a fused multiply-add.
void emit_float_sum(const FloatWork& work) {
  const auto in = (work.type.bits == 16 ? work.unflushed() : work).sources(2);
  const bool subtracts = work.decoder.opcode() == "sub";
  if (work.type.bits == 16) return work.finish_fused({in[1], work.constant(subtracts ? -1 : 1), in[0]});
  work.finish_rounded(subtracts ? quick<float_difference<float>, float_difference<double>>(work.type)
                                : quick<float_sum<float>, float_sum<double>>(work.type),
                      in);
}

void emit_float_product(const FloatWork& work) {
  const auto in = work.unflushed().sources(2);
  if (work.type.bits == 16) return work.finish_fused({in[0], in[1], work.constant(-0.0)});
  require(!work.flushes || !work.type.wide());
  work.unflushed().finish_rounded(
      work.flushes ? quick<flushing_product>(2) : quick<float_product<float>, float_product<double>>(work.type), in);
}

Step division(Type type) { return quick<float_quotient<float>, float_quotient<double>>(type, type.wide() ? 6 : 2); }

Step root(Type type) { return quick<square_root<float>, square_root<double>>(type, type.wide() ? 8 : 3); }

void emit_float_division(const FloatWork& work) {
  const bool approximate = work.type == types::f32 && work.decoder.take_one_of({"approx", "full"}) == 0U;
  work.finish_rounded(approximate ? quick<approximate_quotient>(3) : division(work.type), work.sources(2));
}

void emit_reciprocal(const FloatWork& work) {
  const bool of_root = work.decoder.opcode() == "rsqrt";
  auto in = work.sources(1);
  if (work.decoder.take("approx") && work.type.wide() && work.flushes) {
    return work.finish(plain<coarse_reciprocal>({.type = work.type, .variant = of_root, .wide = 0b11}), in);
  }
  if (of_root) in[0] = emit(work.decoder, root(work.type), work.type, in);
  work.finish_rounded(division(work.type), {work.constant(1), in[0]});
}

void emit_root(const FloatWork& work) {
  work.decoder.take("approx");
  work.finish_rounded(root(work.type), work.sources(1));
}

template <float (*function)(float)>
void emit_approximation(const FloatWork& work) {
  require(work.decoder.take("approx") && !work.type.wide());
  work.finish(plain<approximated<function>>({.type = work.type}, 70), work.sources(1));
}

void emit_float_extreme(const FloatWork& work) {
  Decoder& decoder = work.decoder;
  std::uint8_t variant = decoder.opcode() == "max" ? takes_maximum : 0;
  if (decoder.take("NaN")) variant |= passes_nan;
  if (decoder.take("xorsign") && decoder.take("abs")) variant |= xors_signs;
  Step step = plain<any_float_extreme>({.type = work.type, .variant = variant, .wide = wide_if(work.type)}, 40);
  if (work.type == types::f32 && variant == 0) step = quick<float_extreme<false>>(2);
  if (work.type == types::f32 && variant == takes_maximum) step = quick<float_extreme<true>>(2);
  work.finish(step, work.sources(2));
}

void emit_sign_change(const FloatWork& work) {
  const bool negates = work.decoder.opcode() == "neg";
  const Options signs = negates ? Options{0, 1U << 31} : Options{1U << 31, 0};
  work.finish(work.type.bits == 16 ? plain<small_with_sign>({.type = work.type, .variant = negates})
                                   : quick<float_with_sign, double_with_sign>(work.type, 1, signs),
              work.sources(1));
}

void emit_copysign(const FloatWork& work) {
  require(work.type.bits >= 32);
  work.finish(quick<with_sign_of<U32>, with_sign_of<U64>>(work.type), work.sources(2));
}

void emit_fma(const FloatWork& work) { work.finish_fused(work.unflushed().sources(3)); }

using FloatFamily = std::pair<std::string_view, void (*)(const FloatWork&)>;

constexpr std::array<FloatFamily, 19> float_families{{{"add", emit_float_sum},
                                                      {"sub", emit_float_sum},
                                                      {"mul", emit_float_product},
                                                      {"fma", emit_fma},
                                                      {"mad", emit_fma},
                                                      {"div", emit_float_division},
                                                      {"rcp", emit_reciprocal},
                                                      {"rsqrt", emit_reciprocal},
                                                      {"sqrt", emit_root},
                                                      {"min", emit_float_extreme},
                                                      {"max", emit_float_extreme},
                                                      {"abs", emit_sign_change},
                                                      {"neg", emit_sign_change},
                                                      {"copysign", emit_copysign},
                                                      {"sin", emit_approximation<sinf>},
                                                      {"cos", emit_approximation<cosf>},
                                                      {"lg2", emit_approximation<log2f>},
                                                      {"ex2", emit_approximation<exp2f>},
                                                      {"tanh", emit_approximation<tanhf>}}};

}  // namespace

const FloatFormat& format_of(Type type) {
  if (type.is == Type::Is::bfloat) return formats::bf16;
  return type.bits == 16 ? formats::f16 : type.bits == 32 ? formats::f32 : formats::f64;
}

Step flush_to_zero(Type type) {
  return type == types::f32 ? quick<flushed_float>() : plain<flushed>({.type = type, .wide = wide_if(type)});
}

Step saturation(Type type) {
  return type == types::f32 ? quick<saturated_float>() : plain<saturated>({.type = type, .wide = wide_if(type)});
}

Step rectification(Type type) { return plain<rectified>({.type = type, .wide = wide_if(type)}); }

bool decode_if_float(Decoder& decoder) {
  const auto& left = decoder.modifiers_left();
  const bool floating = std::any_of(left.begin(), left.end(), [](std::string_view modifier) {
    const auto type = type_named(modifier);
    return type && type->bits >= 16 && (type->is == Type::Is::floating || type->is == Type::Is::bfloat);
  });
  if (!floating) return false;
  const FloatWork work{decoder, decoder.take_type(), decoder.take("ftz")};
  for (const auto& [opcode, emit_work] : float_families) {
    if (opcode == decoder.opcode()) emit_work(work);
  }
  return true;
}

// It leaves those opcodes alone that integers have too.
void add_floats(Families& families) {
  for (const FloatFamily& family : float_families) {
    families.try_emplace(family.first, [](Decoder& decoder) { require(decode_if_float(decoder)); });
  }
}

}  // namespace warplab::emulator::arithmetic
