#pragma once
#include <vector>

#include "grader/model/lab.h"
#include "grader/model/timing.h"

namespace warplab {

double median(std::vector<double> values);

// The mean without the lowest and the highest eighth.
double trimmed_mean(std::vector<double> values);

enum class Average { median, trimmed_mean };

// Host code has two speeds, since the other hardware thread of its core is busy or idle. When they are about equally
// common, a median jumps between them. A CPU lab's reference runs on the same core and cancels that out, but a
// reference that mostly waits for the GPU does not.
inline Average average_of_calls(const Lab& lab) {
  return lab.cuda() && lab.host_pointers() ? Average::trimmed_mean : Average::median;
}

// The interval lies between two of the values, and assumes nothing of their distribution. It reaches 95% from six
// values on; with fewer, it is their whole range.
Estimate estimate_median(std::vector<double> values);

}  // namespace warplab
