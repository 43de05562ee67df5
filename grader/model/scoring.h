#pragma once
#include <vector>

namespace warplab {

// The names are those of course.toml.
struct Scoring {
  enum class Attempt { best, latest };

  double points = 100;
  std::vector<double> place_bonus{5, 4, 2};
  double reference_bonus = 8;
  double gpu_margin_percent = 1.5;
  double cpu_margin_percent = 5;
  double late_penalty_per_day = 0;
  double late_percent_per_day = 0;
  double late_cap_percent = 100;
  double grace_minutes = 0;
  double points_for_building = 0;
  double points_for_cases = 0;
  double points_with_fault = 0;
  double points_for_speed = 0;
  double points_by_hand = 0;
  double weight = 1;
  Attempt attempt = Attempt::best;

  // How many times slower than another a file may be and still tie with it.
  double tie_factor(bool wall_clock) const { return 1 + (wall_clock ? cpu_margin_percent : gpu_margin_percent) / 100; }
  // All that a lab is worth, without bonuses.
  double full_points() const { return points + points_for_speed + points_by_hand; }
  bool counts_cases() const { return points_for_cases > 0 || points_with_fault > 0; }
};

}  // namespace warplab
