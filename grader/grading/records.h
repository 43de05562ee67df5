#pragma once
#include <vector>

#include "grader/grading/contest.h"
#include "grader/model/record.h"

namespace warplab {

// Times every solution of each lab, its peer and its ceiling in one contest.
RecordRun measure_records(const std::vector<Lab>& labs, const Setting& setting);

}  // namespace warplab
