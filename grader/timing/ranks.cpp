#include "grader/timing/ranks.h"

#include <algorithm>
#include <numeric>

namespace warplab {
namespace {

// Indices, fastest first.
std::vector<std::vector<std::size_t>> groups_of(const std::vector<Estimate>& ratios, double tie_factor) {
  std::vector<std::size_t> order(ratios.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t left, std::size_t right) { return ratios[left].median < ratios[right].median; });
  std::vector<std::vector<std::size_t>> groups;
  for (const std::size_t index : order) {
    if (groups.empty() || ratios[index].median > tie_factor * ratios[groups.back().front()].median)
      groups.emplace_back();
    groups.back().push_back(index);
  }
  return groups;
}

bool straddles(const Estimate& ratio, double line) { return ratio.low <= line && line < ratio.high; }

}  // namespace

std::vector<int> rank_ratios(const std::vector<Estimate>& ratios, double tie_factor) {
  std::vector<int> ranks(ratios.size());
  int rank = 1;
  for (const auto& group : groups_of(ratios, tie_factor)) {
    for (const std::size_t index : group) ranks[index] = rank;
    rank += static_cast<int>(group.size());
  }
  return ranks;
}

std::vector<bool> undecided_ratios(const std::vector<Estimate>& ratios, double tie_factor, std::size_t places) {
  const std::vector<int> ranks = rank_ratios(ratios, tie_factor);
  std::vector<bool> undecided(ratios.size());
  const auto groups = groups_of(ratios, tie_factor);
  for (std::size_t number = 0; number < groups.size(); ++number) {
    for (const std::size_t index : groups[number]) {
      if (straddles(ratios[index], tie_factor)) undecided[index] = true;
      for (const std::size_t leader : {groups[number].front(), groups[number == 0 ? 0 : number - 1].front()}) {
        // The leader's time draws the line, so it is measured again too.
        const bool counts = leader != index && static_cast<std::size_t>(ranks[leader]) <= places;
        if (counts && straddles(ratios[index], tie_factor * ratios[leader].median)) {
          undecided[index] = undecided[leader] = true;
        }
      }
    }
  }
  return undecided;
}

Change change_between(const Estimate& before, const Estimate& after, double tie_factor) {
  const auto beats = [&](const Estimate& one, const Estimate& other) {
    return one.median * tie_factor < other.median && one.high < other.low;
  };
  return beats(after, before) ? Change::faster : beats(before, after) ? Change::slower : Change::noise;
}

}  // namespace warplab
