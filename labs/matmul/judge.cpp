#include "labs/matmul/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/problem.h"

namespace warplab {
namespace {

// The tolerance holds only for independent, zero-mean values: these are the odd multiples of 2^-24 within ±1.
Fill uniform(int exponent) { return {1 - (1 << 24), 2, 1 << 24, std::ldexp(1.0F, exponent - 24)}; }

struct Values {
  const char* remark = "";
  Fill a = uniform(0);
  Fill b = uniform(0);
  Fill garbage = Fill::between(10'000, 20'000);
  bool exact = false;
};

Values scaled(const char* remark, int a_exponent, int b_exponent) {
  Values values{remark, uniform(a_exponent), uniform(b_exponent)};
  values.garbage.scale = std::ldexp(1.0F, a_exponent + b_exponent);
  return values;
}

// 12-bit odd values, which TF32 and FP16 cannot hold. With k up to 4096, every partial sum is exact in FP32.
Values integers() { return {", integers", {2049, 2, 1024}, Fill::either(-1, 1), {20'001, 2, 1024, 0.5F}, true}; }

Case make_case(int m, int n, int k, const Values& values = {}) {
  return {fmt::format("m = {}, n = {}, k = {}{}", m, n, k, values.remark),
          Call({{"a", Type::f32, {m, k}, values.a},
                {"b", Type::f32, {k, n}, values.b},
                {"c", Type::f32, {m, n}, values.garbage}},
               {{"m", {m}}, {"n", {n}}, {"k", {k}}, {"exact", {values.exact ? 1 : 0}}}),
          2.0 * m * n * k / 1e9, 2.0 * m * n * k};
}

std::vector<Case> small_cases(const Parameters& /*parameters*/, Key /*key*/) {
  return {make_case(1, 1, 1),
          make_case(2, 2, 2),
          make_case(2, 3, 5),
          make_case(7, 1, 13),
          make_case(1, 37, 3),
          make_case(15, 17, 16),
          make_case(16, 16, 16),
          make_case(13, 11, 37, scaled(", a scaled by 2^40", 40, 0)),
          make_case(11, 13, 41, scaled(", b scaled by 2^-40", 0, -40)),
          make_case(12, 20, 28, scaled(", a scaled by 2^-40 and b by 2^40", -40, 40)),
          make_case(17, 33, 31, integers()),
          make_case(33, 31, 33),
          make_case(37, 37, 37),
          make_case(3, 4, 1031, integers()),
          make_case(65, 63, 17),
          make_case(127, 129, 9),
          make_case(257, 36, 20),
          make_case(128, 256, 32),
          make_case(132, 136, 68)};
}

// Each is long in only one or two sides, so that the emulator can run it whole.
std::vector<Case> middle_cases(const Parameters& /*parameters*/, Key /*key*/) {
  return {make_case(256, 128, 512), make_case(512, 768, 64), make_case(1031, 1027, 5)};
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key /*key*/) {
  return {make_case(parameters.size.at("m"), parameters.size.at("n"), parameters.size.at("k"))};
}

Oracle oracle(const Contents& contents) {
  const auto a = contents.elements<float>("a");
  const auto b = contents.elements<float>("b");
  const int n = contents.call().scalar("n");
  const int k = contents.call().scalar("k");
  const double tolerance = matmul::relative_tolerance(contents.call());
  return
      [=, of_a = std::vector<float>(k), of_b = std::vector<float>(k)](std::int64_t row, std::int64_t column) mutable {
        a.read(row * k, 1, of_a);
        b.read(column, n, of_b);
        double sum = 0;
        double magnitude = 0;
        for (std::int64_t i = 0; i < k; ++i) {
          const double product = static_cast<double>(of_a[i]) * of_b[i];
          sum += product;
          magnitude += std::abs(product);
        }
        return Expected{sum, tolerance * magnitude};
      };
}

std::vector<Suspicion> suspicions(const Contents& contents) {
  const Oracle right = oracle(contents);
  const std::int64_t m = contents.call().scalar("m");
  const std::int64_t n = contents.call().scalar("n");
  const std::int64_t k = contents.call().scalar("k");
  const auto transposed = [=](std::int64_t row, std::int64_t column) {
    return right((row * n + column) % m, (row * n + column) / m);
  };
  std::vector<Suspicion> list{computes("the result is transposed: row and column are swapped.", transposed)};
  // With a side of 1, a wrong stride may never be used.
  const auto wrong_just_when = [&](const std::string& relation, bool holds) {
    list.push_back({"square shapes are right, and those with " + relation +
                        " are wrong: are the two mixed up in a stride or a bound?",
                    [=](auto...) { return holds; },
                    Possible::anywhere,
                    {},
                    holds && std::min({m, n, k}) > 1});
  };
  using Side = std::pair<std::string, std::int64_t>;
  const std::array<Side, 3> sides{{{"m", m}, {"n", n}, {"k", k}}};
  for (const Side& one : sides) {
    for (const Side& other : sides) {
      if (&one != &other) wrong_just_when(one.first + " < " + other.first, one.second < other.second);
      if (&one < &other) wrong_just_when(one.first + " ≠ " + other.first, one.second != other.second);
    }
  }
  for (const int tile : {8, 16, 32, 64}) {
    list.push_back(
        {fmt::format("cases with k up to {} are right, and all others wrong: look at how the loop over k gets "
                     "from one tile to the next.",
                     tile),
         [=](auto...) { return k > tile; },
         Possible::anywhere,
         {},
         k > tile});
  }
  return list;
}

std::string position(const Call& /*call*/, std::int64_t row, std::int64_t column) {
  return fmt::format("c[row {}][column {}]", row, column);
}

}  // namespace
}  // namespace warplab

const warplab::Problem warplab_problem{.small_cases = warplab::small_cases,
                                       .ranked_cases = warplab::ranked_cases,
                                       .oracle = warplab::oracle,
                                       .position = warplab::position,
                                       .suspicions = warplab::suspicions,
                                       .whole_rows = warplab::matmul::whole_rows,
                                       .middle_cases = warplab::middle_cases};
