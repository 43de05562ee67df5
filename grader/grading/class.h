// From a folder of submissions to a leaderboard.
#pragma once
#include "grader/grading/contest.h"
#include "grader/intake/submissions.h"
#include "grader/kit/course.h"
#include "grader/model/leaderboard.h"

namespace warplab {

// The labs for which anyone has handed in a file.
std::vector<const Lab*> labs_handed_in(const Course& course, const Submissions& submissions);

// For a file that is missing, which null stands for, or that cannot be read or chosen.
Result result_without_a_run(const Lab& lab, const Machine& machine, const Handin* handin);

// Work that the folder of ledgers holds is not done again.
Leaderboard grade_class(const Course& course, const Submissions& submissions, const Setting& setting,
                        const std::filesystem::path& ledgers);

// One of several equal parts of a class's files.
struct Share {
  int index = 0;
  int count = 1;
  bool gpu_clock_only = false;  // leaves out the labs that other work on the machine would disturb
};

// Checks and times the share into the ledgers, where grade_class will find it.
void grade_share(const Course& course, const Submissions& submissions, const Setting& setting,
                 const std::filesystem::path& ledgers, const Share& share);

}  // namespace warplab
