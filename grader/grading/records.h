#pragma once
#include <vector>

#include "grader/grading/contest.h"
#include "grader/model/record.h"

namespace warplab {

// Times every solution of a lab, its peer and its ceiling in one contest. Slowest first.
std::vector<Record> measure_records(const Lab& lab, const Setting& setting);

}  // namespace warplab
