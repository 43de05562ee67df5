// The functions of CUDA's math library that clang leaves as calls. Those for floats are computed as doubles, so they
// are at least as close to the true value as a GPU's.
#include <cmath>
#include <limits>
#include <numbers>

#include "grader/emulator/arithmetic/float_bits.h"

namespace warplab::emulator {
namespace arithmetic {
namespace {

using Extended = long double;

constexpr Extended long_pi = std::numbers::pi_v<Extended>;
constexpr Extended long_root_of_two = std::numbers::sqrt2_v<Extended>;
constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

// The argument is reduced before it meets pi, so that the zeros are exact.
double sin_pi(double x) {
  const double turn = std::remainder(x, 2);
  const double folded = std::fabs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return folded == 0 ? std::copysign(0, x) : std::sin(long_pi * folded);
}

double cos_pi(double x) { return std::sin(long_pi * (0.5L - std::fabs(std::remainder(x, 2)))); }

double reciprocal_root(double x) { return 1 / std::sqrt(Extended{x}); }

double reciprocal_cube_root(double x) { return 1 / std::cbrt(Extended{x}); }

double reciprocal_hypot(double x, double y) { return 1 / std::hypot(Extended{x}, Extended{y}); }

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

// Where erfc would underflow, its asymptotic series has long been exact.
double scaled_erfc(double x) {
  if (x < -30) return HUGE_VAL;
  if (x < 25) {
    const double square = x * x;
    return std::exp(Extended{square}) * (1.0L + std::fma(x, x, -square)) * std::erfc(Extended{x});
  }
  Extended sum = 1, term = 1;
  for (int k = 1; k < 10; ++k) sum += term *= -(2 * k - 1) / (2.0L * x * x);
  return sum / (x * std::sqrt(long_pi));
}

// The x >= 0 with erf(x) = y and erfc(x) = rest, by Newton's method on whichever of the two is smaller.
Extended erf_root(Extended y, Extended rest) {
  if (!(rest >= 0)) return no_number;
  if (rest == 0) return HUGE_VAL;
  Extended x = y < rest ? y : std::sqrt(-std::log(rest));
  for (int step = 0; step < 6; ++step) {
    const Extended slope = 2 / std::sqrt(long_pi) * std::exp(-x * x);
    if (y < rest) {
      x -= (std::erf(x) - y) / slope;
    } else {
      const Extended tail = std::erfc(x);
      x += std::log(tail / rest) * tail / slope;
    }
  }
  return x;
}

double inverse_erf(double y) { return std::copysign(erf_root(std::fabs(y), 1.0L - std::fabs(y)), y); }

double inverse_erfc(double y) { return y <= 1 ? erf_root(1.0L - y, y) : -erf_root(y - 1.0L, 2.0L - y); }

double normal_cdf(double x) { return std::erfc(-x / long_root_of_two) / 2; }

double inverse_normal_cdf(double p) { return 0 - long_root_of_two * inverse_erfc(2 * p); }

using Arguments = std::array<U64, 4>;

template <class Real>
Real argument(const Arguments& arguments, std::size_t index) {
  return std::bit_cast<Real>(static_cast<BitsOf<Real>>(arguments[index]));
}

template <class Real, double (*function)(double)>
U64 with_one(const Arguments& arguments) {
  return result_bits(static_cast<Real>(function(argument<Real>(arguments, 0))));
}

template <class Real, double (*function)(double, double)>
U64 with_two(const Arguments& arguments) {
  return result_bits(static_cast<Real>(function(argument<Real>(arguments, 0), argument<Real>(arguments, 1))));
}

template <class Real>
U64 next_after(const Arguments& arguments) {
  return result_bits(std::nextafter(argument<Real>(arguments, 0), argument<Real>(arguments, 1)));
}

template <class Real>
U64 times_power_of_two(const Arguments& arguments) {
  return result_bits(std::ldexp(argument<Real>(arguments, 0), static_cast<S32>(arguments[1])));
}

template <class Real>
U64 exponent_of(const Arguments& arguments) {
  const Real x = argument<Real>(arguments, 0);
  return static_cast<U32>(x == 0 || std::isnan(x) ? INT32_MIN : std::ilogb(x));
}

struct LibraryFunction {
  std::string_view name;
  MathFunction of_float;
  MathFunction of_double;
};

template <double (*function)(double)>
constexpr LibraryFunction unary(std::string_view name) {
  return {name, with_one<float, function>, with_one<double, function>};
}

template <double (*function)(double, double)>
constexpr LibraryFunction binary(std::string_view name) {
  return {name, with_two<float, function>, with_two<double, function>};
}

// clang-format off
constexpr std::array library_functions{
    unary<sin>("sin"), unary<cos>("cos"), unary<tan>("tan"), unary<sin_pi>("sinpi"), unary<cos_pi>("cospi"),
    unary<asin>("asin"), unary<acos>("acos"), unary<atan>("atan"), binary<atan2>("atan2"),
    unary<sinh>("sinh"), unary<cosh>("cosh"), unary<tanh>("tanh"),
    unary<asinh>("asinh"), unary<acosh>("acosh"), unary<atanh>("atanh"),
    unary<exp>("exp"), unary<exp2>("exp2"), unary<exp10>("exp10"), unary<expm1>("expm1"), binary<pow>("pow"),
    unary<log>("log"), unary<log2>("log2"), unary<log10>("log10"), unary<log1p>("log1p"), unary<logb>("logb"),
    unary<reciprocal_root>("rsqrt"), unary<cbrt>("cbrt"), unary<reciprocal_cube_root>("rcbrt"),
    binary<hypot>("hypot"), binary<reciprocal_hypot>("rhypot"),
    unary<erf>("erf"), unary<erfc>("erfc"), unary<scaled_erfc>("erfcx"),
    unary<inverse_erf>("erfinv"), unary<inverse_erfc>("erfcinv"),
    unary<normal_cdf>("normcdf"), unary<inverse_normal_cdf>("normcdfinv"),
    unary<log_gamma>("lgamma"), unary<tgamma>("tgamma"),
    unary<j0>("j0"), unary<j1>("j1"), unary<y0>("y0"), unary<y1>("y1"),
    binary<fmod>("fmod"), binary<remainder>("remainder"), binary<fdim>("fdim"),
    LibraryFunction{"nextafter", next_after<float>, next_after<double>},
    LibraryFunction{"ldexp", times_power_of_two<float>, times_power_of_two<double>},
    LibraryFunction{"ilogb", exponent_of<float>, exponent_of<double>}};
// clang-format on

}  // namespace
}  // namespace arithmetic

MathFunction math_function(std::string_view name) {
  constexpr std::string_view prefix = "__nv_";
  if (!name.starts_with(prefix)) return nullptr;
  name.remove_prefix(prefix.size());
  for (const auto& function : arithmetic::library_functions) {
    if (name == function.name) return function.of_double;
    if (name.ends_with('f') && name.substr(0, name.size() - 1) == function.name) return function.of_float;
  }
  return nullptr;
}

}  // namespace warplab::emulator
