#pragma once
#include <vector>

#include "grader/model/timing.h"

namespace warplab {

double median(std::vector<double> values);

// The interval lies between two of the values, and assumes nothing of their distribution. It reaches 95% from six
// values on; with fewer, it is their whole range.
Estimate estimate_median(std::vector<double> values);

}  // namespace warplab
