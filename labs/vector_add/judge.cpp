#include <fmt/format.h>

#include "common/problem.h"

namespace warplab {
namespace {

constexpr int largest = (1 << 30) - 1;

Case make_case(int n, const Fill& values = Fill::between(-largest, largest), const char* remark = "") {
  const Extent extent{1, n};
  return {fmt::format("n = {}{}", n, remark),
          Call({{"a", Type::i32, extent, values},
                {"b", Type::i32, extent, values},
                {"c", Type::i32, extent, Fill::between(INT32_MIN, INT32_MAX)}},
               {{"n", {n}}}),
          3.0 * sizeof(int) * n / 1e9, 1.0 * n};
}

std::vector<Case> small_cases(const Parameters& /*parameters*/, Key /*key*/) {
  std::vector<Case> cases;
  for (const int n : {1, 2, 3, 4, 31, 33, 255, 256, 257, 1023, 1024, 1025}) cases.push_back(make_case(n));
  cases.push_back(make_case(2053, Fill::either(-largest, largest), ", extreme values"));
  for (const int n : {4097, 10007, 70001}) cases.push_back(make_case(n));
  return cases;
}

std::vector<Case> middle_cases(const Parameters& /*parameters*/, Key /*key*/) {
  return {make_case(524'288), make_case(1'100'003)};
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key /*key*/) {
  return {make_case(parameters.size.at("n"))};
}

Oracle oracle(const Contents& contents) {
  const auto a = contents.elements<int>("a");
  const auto b = contents.elements<int>("b");
  return [=](std::int64_t /*row*/, std::int64_t i) { return Expected{static_cast<double>(a[i] + b[i])}; };
}

std::string position(const Call& /*call*/, std::int64_t /*row*/, std::int64_t i) { return fmt::format("c[{}]", i); }

std::vector<Suspicion> suspicions(const Contents& contents) {
  const Suspicion right = computes("", oracle(contents));
  const int quarter = contents.call().scalar("n") / 4;
  return {{"only the first quarter is right: cudaMemcpy counts bytes, not elements.",
           [=](std::int64_t row, std::int64_t i, double got) {
             return i == quarter || right.explains(row, i, got) == (i < quarter);
           },
           Possible::with_own_copies}};
}

}  // namespace
}  // namespace warplab

const warplab::Problem warplab_problem{.small_cases = warplab::small_cases,
                                       .ranked_cases = warplab::ranked_cases,
                                       .oracle = warplab::oracle,
                                       .position = warplab::position,
                                       .suspicions = warplab::suspicions,
                                       .middle_cases = warplab::middle_cases};
