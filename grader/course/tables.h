// A graded class as CSV files. A student without a mark has an empty score, never a zero.
#pragma once
#include <string>

#include "grader/model/leaderboard.h"

namespace warplab {

// One row for each student and lab.
std::string grades_csv(const Leaderboard& leaderboard);

// One row for each student, with a column for each lab and the weighted total.
std::string totals_csv(const Leaderboard& leaderboard);

}  // namespace warplab
