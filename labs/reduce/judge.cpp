#include <fmt/format.h>

#include <climits>

#include "common/problem.h"

namespace warplab {
namespace {

Case make_case(int n, const Fill& values = Fill::any(), const char* remark = "") {
  return {fmt::format("n = {}{}", n, remark),
          Call({Buffer::input("values", Type::i32, {1, n}, values), Buffer::output("sum", Type::i64, {1, 1})},
               {{"n", {n}}}),
          1e-9 * sizeof(int) * n, 1.0 * n};
}

// The drift takes the sum far past 32 bits.
Fill with_a_known_sum(Key key) {
  constexpr int half_range = 1 << 29;
  return Fill::between(-half_range, half_range - 1)
      .with_known_sums(random_between(key, 0, -2 * half_range, 2 * half_range));
}

std::vector<Case> small_cases(const Parameters& /*parameters*/, Key /*key*/) {
  std::vector<Case> cases;
  for (const int n : {1, 2, 3, 5, 31, 33}) cases.push_back(make_case(n, Fill::between(1, 9)));
  for (const int n : {64, 255, 256, 257, 1023, 1025}) cases.push_back(make_case(n));
  cases.push_back(make_case(2053, Fill::between(INT_MAX, INT_MAX), ", all INT_MAX"));
  cases.push_back(make_case(4098, Fill::between(INT_MIN, INT_MIN), ", all INT_MIN"));
  for (const int n : {10007, 70001}) cases.push_back(make_case(n));
  return cases;
}

std::vector<Case> middle_cases(const Parameters& /*parameters*/, Key /*key*/) {
  return {make_case(524'288), make_case(1'100'003)};
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key key) {
  return {make_case(parameters.size.at("n"), with_a_known_sum(key))};
}

std::int64_t sum_of(const Contents& contents) {
  return sum_before(contents.elements<int>("values"), contents.call().scalar("n"));
}

Oracle oracle(const Contents& contents) {
  return [sum = sum_of(contents)](std::int64_t /*row*/, std::int64_t /*column*/) { return Expected::exactly(sum); };
}

std::string position(const Call& /*call*/, std::int64_t /*row*/, std::int64_t /*column*/) { return "*sum"; }

bool is_sum_of_a_prefix(const Contents& contents, double got) {
  std::int64_t sum = 0;
  for (const int value : contents.elements<int>("values").all()) {
    if (static_cast<double>(sum) == got) return true;
    sum += value;
  }
  return false;
}

std::vector<Suspicion> suspicions(const Contents& contents) {
  const std::int64_t upper_garbage = contents.elements<std::int64_t>("sum")[0] & ~std::int64_t{0xffffffff};
  return {{"only half of *sum was cleared: it has 8 bytes.",
           [&contents, upper_garbage](std::int64_t /*row*/, std::int64_t /*column*/, double got) {
             return got == static_cast<double>(static_cast<long double>(upper_garbage) + sum_of(contents));
           }},
          {"the low 32 bits are right: is a partial sum kept in an int, or widened without its sign?",
           [&contents](std::int64_t /*row*/, std::int64_t /*column*/, double got) {
             return std::remainder(got - static_cast<double>(sum_of(contents)), 0x1p32) == 0;
           }},
          {.hint = "that is the sum of only the first values: does every block count, and is any remainder added?",
           .explains = [&contents](std::int64_t /*row*/, std::int64_t /*column*/,
                                   double got) { return is_sum_of_a_prefix(contents, got); },
           .shows = [](std::int64_t /*row*/, std::int64_t /*column*/, double got) { return got != 0; }}};
}

}  // namespace
}  // namespace warplab

const warplab::Problem warplab_problem{.small_cases = warplab::small_cases,
                                       .ranked_cases = warplab::ranked_cases,
                                       .oracle = warplab::oracle,
                                       .position = warplab::position,
                                       .suspicions = warplab::suspicions,
                                       .middle_cases = warplab::middle_cases};
