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

std::vector<CloseCall> close_calls_among(const std::vector<Estimate>& ratios, double tie_factor,
                                         std::size_t bonus_places) {
  const std::vector<int> ranks = rank_ratios(ratios, tie_factor);
  std::vector<CloseCall> calls(ratios.size(), CloseCall::none);
  const auto raise = [&](std::size_t index, CloseCall call) { calls[index] = std::max(calls[index], call); };
  const auto compare = [&](std::size_t index, std::size_t leader) {
    const bool overlaps = ranks[index] > ranks[leader] && ratios[index].low <= ratios[leader].high;
    if (overlaps) raise(leader, CloseCall::rank);
    if (index == leader || !straddles(ratios[index], tie_factor * ratios[leader].median)) return;
    const bool has_bonus = static_cast<std::size_t>(ranks[leader]) <= bonus_places;
    const CloseCall call = has_bonus ? CloseCall::bonus : overlaps ? CloseCall::rank : CloseCall::margin;
    raise(index, call);
    raise(leader, call);
  };
  const auto groups = groups_of(ratios, tie_factor);
  for (std::size_t number = 0; number < groups.size(); ++number) {
    for (const std::size_t index : groups[number]) {
      if (straddles(ratios[index], tie_factor)) raise(index, CloseCall::bonus);
      compare(index, groups[number].front());
      if (number > 0) compare(index, groups[number - 1].front());
    }
  }
  return calls;
}

Change change_between(const Estimate& before, const Estimate& after, double tie_factor) {
  const auto beats = [&](const Estimate& one, const Estimate& other) {
    return one.median * tie_factor < other.median && one.high < other.low;
  };
  return beats(after, before) ? Change::faster : beats(before, after) ? Change::slower : Change::noise;
}

}  // namespace warplab
