#include <fmt/format.h>

#include <algorithm>

#include "common/problem.h"

namespace warplab {
namespace {

Case make_case(int n) {
  return {fmt::format("n = {}", n),
          Call({Buffer::both("keys", Type::u32, {1, n}, Fill::between(0, n / 2), Judge::verify),
                Buffer::both("values", Type::i64, {1, n}, Fill::any(), Judge::verify),
                Buffer::scratch("spare_keys", Type::u32, {1, n}), Buffer::scratch("spare_values", Type::i64, {1, n})},
               {{"n", {n}}}),
          1e-6 * n};
}

std::vector<Case> small_cases(const Parameters& /*parameters*/, Key /*key*/) {
  return {make_case(1), make_case(2), make_case(7), make_case(256), make_case(1001)};
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key /*key*/) {
  return {make_case(parameters.size.at("n"))};
}

std::vector<std::pair<unsigned, std::int64_t>> sorted_pairs(const Contents& contents) {
  const std::vector<unsigned> keys = contents.elements<unsigned>("keys").all();
  const std::vector<std::int64_t> values = contents.elements<std::int64_t>("values").all();
  std::vector<std::pair<unsigned, std::int64_t>> pairs(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) pairs[i] = {keys[i], values[i]};
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

std::optional<std::string> verify(const Contents& before, const Contents& after) {
  const std::vector<unsigned> keys = after.elements<unsigned>("keys").all();
  const auto drop = std::is_sorted_until(keys.begin(), keys.end());
  if (drop != keys.end()) return fmt::format("keys[{}] is less than the key before it", drop - keys.begin());
  if (sorted_pairs(before) != sorted_pairs(after)) return "the pairs are not those that were given";
  return std::nullopt;
}

}  // namespace
}  // namespace warplab

const warplab::Problem warplab_problem{
    .small_cases = warplab::small_cases, .ranked_cases = warplab::ranked_cases, .verify = warplab::verify};
