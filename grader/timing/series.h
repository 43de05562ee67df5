// The timed calls of one program, round by round.
#pragma once
#include <vector>

#include "grader/model/lab.h"
#include "grader/model/timing.h"
#include "grader/timing/timer.h"

namespace warplab {

class Series {
 public:
  // `reference` holds the reference's calls that were made between these.
  void add_round(const std::vector<CallTime>& calls, const std::vector<CallTime>& reference);

  Estimate ratio() const;
  Timing timing(const Lab& lab) const;

 private:
  std::vector<double> round_medians_;
  std::vector<double> round_ratios_;
  std::vector<CallTime> calls_;
};

}  // namespace warplab
