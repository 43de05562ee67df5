// Finds each student's row in a gradebook, which need not be the roster that they were graded with.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/course/roster.h"
#include "grader/course/semester.h"

namespace warplab {

struct RowMark {
  std::optional<double> score{};
  std::string why_not{};  // if there is no score
  bool has_result = false;
  bool bonus_pending = false;
  bool late_penalty = false;
};

struct RowMarks {
  std::vector<RowMark> rows;  // one for each of the gradebook's people
  std::vector<std::string> without_a_row;
};

struct WeightedLab {
  const Standings* standings;
  double weight;
};

RowMarks marks_by_row(const Semester& semester, const std::vector<WeightedLab>& labs, const Roster& gradebook);

}  // namespace warplab
