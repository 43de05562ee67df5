// A graded class, for the instructor's terminal.
#pragma once
#include <set>
#include <string>

#include "grader/model/leaderboard.h"

namespace warplab {

// The students without a mark, and what to do about each; empty if there are none.
std::string open_marks_text(const Leaderboard& leaderboard);

// What needs the instructor comes first. Only the named labs get their tables, and only the last
// download's files are listed.
std::string class_text(const Leaderboard& leaderboard, const std::set<std::string>& labs);

// The scores that differ between the two; empty if none does.
std::string changed_scores_text(const Leaderboard& before, const Leaderboard& after);

}  // namespace warplab
