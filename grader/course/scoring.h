#pragma once
#include <vector>

#include "grader/check/case_survey.h"
#include "grader/model/leaderboard.h"
#include "grader/model/scoring.h"

namespace warplab {

// By the entry's result, rank and lateness. Returns nothing for a file without a verdict.
std::optional<Score> score_of(const Entry& entry, const Scoring& scoring, double tie_factor);

// Gives one lab's entries their ranks and scores. Late entries rank behind all that were on time.
void rank_and_score(std::vector<Entry>& entries, const Scoring& scoring, double tie_factor);

// The ranked first, then by verdict and student.
void sort_entries(std::vector<Entry>& entries);

}  // namespace warplab
