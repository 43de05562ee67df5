#include <fmt/format.h>

#include "common/problem.h"

namespace warplab {
namespace {

Case make_case(int n) {
  return {.name = fmt::format("n = {}", n),
          .call = Call({Buffer::input("in", Type::i32, {1, n}, Fill::any()), Buffer::output("out", Type::i32, {1, n})},
                       {{"n", {n}}}),
          .work = 2e-9 * sizeof(int) * n,
          .operations = 1.0 * n};
}

std::vector<Case> small_cases(const Parameters& /*parameters*/, Key /*key*/) {
  std::vector<Case> cases;
  for (const int n : {1, 2, 31, 33, 255, 257, 1024, 10007}) cases.push_back(make_case(n));
  return cases;
}

// For faults that need size: one round, and one odd of over a million elements.
std::vector<Case> middle_cases(const Parameters& /*parameters*/, Key /*key*/) {
  return {make_case(524'288), make_case(1'100'003)};
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key /*key*/) {
  return {make_case(parameters.size.at("n"))};
}

Oracle oracle(const Contents& contents) {
  const auto in = contents.elements<int>("in");
  const int n = contents.call().scalar("n");
  return [=](std::int64_t /*row*/, std::int64_t i) { return Expected::exactly(in[n - 1 - i]); };
}

}  // namespace
}  // namespace warplab

const warplab::Problem warplab_problem{.small_cases = warplab::small_cases,
                                       .ranked_cases = warplab::ranked_cases,
                                       .oracle = warplab::oracle,
                                       .middle_cases = warplab::middle_cases};
