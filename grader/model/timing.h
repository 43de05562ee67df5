#pragma once
#include <optional>
#include <string>

namespace warplab {

// A median across rounds, with its 95% interval.
struct Estimate {
  double median = 0;
  double low = 0;
  double high = 0;
};

struct Timing {
  Estimate us;
  Estimate ratio;  // to the reference that was timed next to it; below 1 is faster
  double mean_us = 0;
  double wall_us = 0;
  int iterations = 0;
  int rounds = 0;
  std::string clock;  // cupti, events or wall
  double rate = 0;
  std::string unit;
  std::optional<double> percent_of_ceiling;
};

}  // namespace warplab
