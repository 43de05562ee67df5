#pragma once
#include <vector>

namespace warplab {

struct Scoring {
  double points = 100;
  std::vector<double> place_bonus{5, 4, 2};
  double reference_bonus = 8;
  double gpu_margin_percent = 1.5;
  double cpu_margin_percent = 5;
  double late_penalty_per_day = 0;
  double grace_minutes = 0;

  // How many times slower than another a file may be and still tie with it.
  double tie_factor(bool wall_clock) const { return 1 + (wall_clock ? cpu_margin_percent : gpu_margin_percent) / 100; }
};

}  // namespace warplab
