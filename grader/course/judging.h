// Checks and times the attempts that have no result, or one that no longer holds.
#pragma once
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "grader/course/semester.h"
#include "grader/course/store.h"
#include "grader/timing/side_by_side.h"

namespace warplab {

// Those that were asked for, and those with unfinished work or changed rules. Any other lab keeps its results, on
// whatever machine a later week is graded.
std::vector<const Lab*> labs_due(const Semester& semester, const std::set<std::string>& asked_for);

// The submissions that count with a time that the server took, though the lab's deadline has passed or it has none.
std::set<std::int64_t> awaiting_final_timing(const Semester& semester, const Lab& lab);

// Adds each lab's results to the store and the semester, all at once when the lab is finished. Work that the folder of
// ledgers holds is not done again. Returns false if some file ended in grader_error.
bool judge_labs(Semester& semester, Store& store, const std::vector<const Lab*>& labs, const TimingContext& context,
                const std::filesystem::path& ledgers);

// One of several equal parts of the attempts.
struct Share {
  int index = 0;
  int count = 1;
  bool gpu_clock_only = false;  // leaves out the labs that other work on the machine would disturb
};

// Checks and times the share into the ledgers, where judge_labs will find it.
void judge_share(const Semester& semester, const std::vector<const Lab*>& labs, const TimingContext& context,
                 const std::filesystem::path& ledgers, const Share& share);

}  // namespace warplab
