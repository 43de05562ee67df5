// Ranks from ratios to the reference. A file ties with the fastest of a group if it is at most `tie_factor` times
// slower.
#pragma once
#include <cstdint>
#include <vector>

#include "grader/model/timing.h"

namespace warplab {

// 1, 1, 3, in the order given.
std::vector<int> rank_ratios(const std::vector<Estimate>& ratios, double tie_factor);

// Which files have an interval that straddles a margin: their own group's, the group's before, or the reference's.
// Only the groups that hold the first so many `places` count.
std::vector<bool> undecided_ratios(const std::vector<Estimate>& ratios, double tie_factor,
                                   std::size_t places = SIZE_MAX);

enum class Change { faster, slower, noise };

// A change is real if it is past the margin, and the two intervals lie apart.
Change change_between(const Estimate& before, const Estimate& after, double tie_factor);

}  // namespace warplab
