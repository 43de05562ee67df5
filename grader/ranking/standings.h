#pragma once
#include <vector>

#include "grader/model/leaderboard.h"
#include "grader/model/scoring.h"

namespace warplab {

// Gives one lab's entries their ranks and scores, and sorts them: the ranked first, then by verdict and name.
void rank_and_score(std::vector<Entry>& entries, const Scoring& scoring, double tie_factor);

// Turns an accepted file that is slower than that into a timeout.
void fail_if_too_slow(Result& result, std::optional<double> slowest_ms);

}  // namespace warplab
