// Ranks from ratios to the reference. A file ties with the fastest of a group if it is at most `tie_factor` times
// slower.
#pragma once
#include <cstddef>
#include <vector>

#include "grader/model/timing.h"

namespace warplab {

// 1, 1, 3, in the order given.
std::vector<int> rank_ratios(const std::vector<Estimate>& ratios, double tie_factor);

// What more rounds could still change for a file, from the least to the most serious.
enum class CloseCall {
  none,
  margin,  // its interval includes the edge of a group's margin
  rank,    // two files are ranked apart, though their intervals overlap
  bonus    // the margin is the reference's, or that of a group in the first `bonus_places`
};

// A group's fastest file draws its margin, so it shares the close calls at that margin.
std::vector<CloseCall> close_calls_among(const std::vector<Estimate>& ratios, double tie_factor,
                                         std::size_t bonus_places);

enum class Change { faster, slower, noise };

// A change is real if it is past the margin, and the two intervals lie apart.
Change change_between(const Estimate& before, const Estimate& after, double tie_factor);

}  // namespace warplab
