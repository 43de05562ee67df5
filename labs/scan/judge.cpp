#include <fmt/format.h>

#include <array>

#include "common/problem.h"

namespace warplab {
namespace {

// Any run of neighbours sums to the difference of two draws, so it cannot overflow.
Fill with_known_prefixes() { return Fill::between(-(1 << 29), (1 << 29) - 1).with_known_sums(); }

Case make_case(int n, const Fill& values = with_known_prefixes()) {
  return {
      fmt::format("n = {}", n),
      Call({Buffer::input("in", Type::i32, {1, n}, values), Buffer::output("out", Type::i32, {1, n})}, {{"n", {n}}}),
      2e-9 * sizeof(int) * n, 1.0 * n};
}

std::vector<Case> small_cases(const Parameters& /*parameters*/, Key /*key*/) {
  std::vector<Case> cases;
  for (const int n : {1, 2, 3, 5, 31, 33, 255, 256, 257}) cases.push_back(make_case(n, Fill::between(1, 9)));
  for (const int n : {513, 1023, 1024, 1025, 2049, 4099, 10007, 70001}) cases.push_back(make_case(n));
  return cases;
}

// The second has more than 1024 blocks of 1024, so its block sums do not fit one block either.
std::vector<Case> middle_cases(const Parameters& /*parameters*/, Key /*key*/) {
  return {make_case(524'288), make_case(1'100'003)};
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key /*key*/) {
  return {make_case(parameters.size.at("n"))};
}

// Asked in order, it needs one addition for each answer.
Oracle oracle(const Contents& contents) {
  return [in = contents.elements<int>("in"), last = std::int64_t{0}, sum = std::int64_t{0}](std::int64_t /*row*/,
                                                                                            std::int64_t i) mutable {
    sum = i == last + 1 ? sum + in[last] : sum_before(in, i);
    last = i;
    return Expected{static_cast<double>(sum)};
  };
}

// Whether the value is a sum that starts at a multiple of some power of two, from `least` to `most`.
bool starts_afresh(const Elements<int>& in, std::int64_t i, double got, std::int64_t least, std::int64_t most) {
  const std::int64_t whole = sum_before(in, i);
  for (std::int64_t size = least; size <= most; size *= 2) {
    if (static_cast<double>(whole - sum_before(in, i / size * size)) == got) return true;
  }
  return false;
}

// Only the first warp's values are known, since what follows depends on the file's tiles.
Suspicion shuffle_added_by_every_lane(const Elements<int>& in, int n) {
  constexpr int lanes = 32;
  std::array<unsigned, lanes> sums{};
  for (int lane = 0; lane < lanes && lane < n; ++lane) sums[lane] = in[lane];
  for (int distance = 1; distance < lanes; distance *= 2) {
    for (int lane = lanes - 1; lane >= 0; --lane) sums[lane] += sums[lane < distance ? lane : lane - distance];
  }
  // A file makes them exclusive by subtracting each lane's own value, or by shifting them. If it scans its blocks'
  // totals in the same way, all are off by what out[0] shows.
  const auto explains = [=, first = 0U](std::int64_t /*row*/, std::int64_t i, double got) mutable {
    if (i == 0) first = static_cast<int>(got);
    if (i == 0 || i >= lanes) return true;
    const unsigned since_first = static_cast<int>(got) - first;
    return since_first == sums[i] - in[i] - (sums[0] - in[0]) || since_first == sums[i - 1];
  };
  return {.hint =
              "every lane adds what __shfl_up_sync gives it, but a lane with nobody that far to its left gets its own "
              "value back.",
          .explains = explains,
          .shows = [](std::int64_t /*row*/, std::int64_t i, double /*got*/) { return i > 0 && i < lanes; }};
}

std::vector<Suspicion> suspicions(const Contents& contents) {
  const auto in = contents.elements<int>("in");
  return {computes("that is an inclusive scan: out[i] must leave in[i] out.",
                   [=](std::int64_t /*row*/, std::int64_t i) {
                     return Expected{static_cast<double>(sum_before(in, i + 1))};
                   }),
          {"the sums start again in every warp: add the totals of the warps before it.",
           [=](std::int64_t /*row*/, std::int64_t i, double got) { return starts_afresh(in, i, got, 32, 32); }},
          {"the sums start again in every block: add the totals of all the blocks before it.",
           [=](std::int64_t /*row*/, std::int64_t i, double got) { return starts_afresh(in, i, got, 64, 8192); }},
          {"the sums start again after many blocks: are there more block totals than one block can scan?",
           [=](std::int64_t /*row*/, std::int64_t i, double got) { return starts_afresh(in, i, got, 16384, 1 << 24); }},
          shuffle_added_by_every_lane(in, contents.call().scalar("n"))};
}

}  // namespace
}  // namespace warplab

const warplab::Problem warplab_problem{.small_cases = warplab::small_cases,
                                       .ranked_cases = warplab::ranked_cases,
                                       .oracle = warplab::oracle,
                                       .suspicions = warplab::suspicions,
                                       .middle_cases = warplab::middle_cases};
