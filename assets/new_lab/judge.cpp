#include <fmt/format.h>

#include "common/problem.h"

namespace warplab {
namespace {

// The last buffer is the output, and its fill is the garbage that it starts with.
Case make_case(int n) {
  return {fmt::format("n = {}", n),
          Call({{"values", Type::i32, {1, n}, Fill::between(-30, 30)},
                {"sum", Type::i32, {1, 1}, Fill::between(INT32_MIN, INT32_MAX)}},
               {{"n", {n}}}),
          1e-9 * sizeof(int) * n, 1.0 * n};
}

std::vector<Case> small_cases(const Parameters& /*parameters*/, Key /*key*/) {
  std::vector<Case> cases;
  for (const int n : {1, 2, 31, 33, 255, 257, 1024, 10007}) cases.push_back(make_case(n));
  return cases;
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key /*key*/) {
  return {make_case(parameters.size.at("n"))};
}

Oracle oracle(const Contents& contents) {
  std::vector<int> values(contents.call().scalar("n"));
  contents.elements<int>("values").read(0, 1, values);
  double sum = 0;
  for (const int value : values) sum += value;
  return [=](std::int64_t /*row*/, std::int64_t /*column*/) { return Expected{sum}; };
}

std::string position(const Call& /*call*/, std::int64_t /*row*/, std::int64_t /*column*/) { return "*sum"; }

}  // namespace
}  // namespace warplab

const warplab::Problem warplab_problem{warplab::small_cases, warplab::ranked_cases, warplab::oracle, warplab::position};
