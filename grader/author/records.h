#pragma once
#include <vector>

#include "grader/model/record.h"
#include "grader/timing/side_by_side.h"

namespace warplab {

// Times every solution of each lab, its peer and its ceiling in the same rounds.
RecordRun measure_records(const std::vector<Lab>& labs, const TimingContext& context);

}  // namespace warplab
