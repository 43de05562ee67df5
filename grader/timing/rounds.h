// Gives a lab's programs rounds until their times are sure enough.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/judge/seed.h"
#include "grader/timing/race.h"
#include "grader/timing/series.h"

namespace warplab {

// One of the three is set.
struct Timed {
  std::optional<Timing> timing{};
  std::optional<Finding> failure{};
  std::string grader_error{};
};

struct Field {
  Entrant reference;
  std::optional<Entrant> ceiling{};
  std::vector<Entrant> contestants{};
};

struct Times {
  Timing reference;
  std::optional<Timing> ceiling{};
  std::vector<Timed> contestants{};
};

struct Referee {
  // Given the contestants' ratios to the reference, says which of them are too close to call: anywhere, or only where
  // a bonus hangs on it.
  std::function<std::vector<bool>(const std::vector<Estimate>&, bool only_for_bonus)> undecided;
  // What else is using the machine, or slowing it; asked between rounds.
  std::function<std::string()> disturbance;
  std::function<void(int round)> on_round;
  bool repeats_disturbed = true;  // otherwise such rounds are only flagged
};

// Throws GraderError when the reference fails.
Times time_field(const Lab& lab, const Field& field, const Machine& machine, const Seed& seed, const Referee& referee);

}  // namespace warplab
