#pragma once
#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace warplab {

using Interval = std::pair<std::uint64_t, std::uint64_t>;

// The length of the union: overlaps count once, and gaps not at all.
inline std::uint64_t busy_time(std::vector<Interval> intervals) {
  std::sort(intervals.begin(), intervals.end());
  std::uint64_t total = 0;
  std::uint64_t reached = 0;
  for (const auto& [start, end] : intervals) {
    if (end <= std::max(start, reached)) continue;
    total += end - std::max(start, reached);
    reached = end;
  }
  return total;
}

}  // namespace warplab
