// From a folder of submissions to a leaderboard.
#pragma once
#include "grader/grading/contest.h"
#include "grader/intake/submissions.h"
#include "grader/kit/course.h"
#include "grader/model/leaderboard.h"

namespace warplab {

// The labs for which anyone has handed in a file.
std::vector<const Lab*> labs_handed_in(const Course& course, const Submissions& submissions);

// Work that the folder of ledgers holds is not done again.
Leaderboard grade_class(const Course& course, const Submissions& submissions, const Setting& setting,
                        const std::filesystem::path& ledgers);

}  // namespace warplab
