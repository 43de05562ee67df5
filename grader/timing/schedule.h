// Gives a lab's programs rounds until their times are sure enough.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/check/seed.h"
#include "grader/timing/ranks.h"
#include "grader/timing/round.h"
#include "grader/timing/series.h"

namespace warplab {

// One of the three is set.
struct Timed {
  std::optional<Timing> timing{};
  std::optional<Finding> failure{};
  std::optional<std::string> grader_error{};
};

struct ProgramSet {
  ProgramToTime reference;
  std::optional<ProgramToTime> ceiling{};
  std::vector<ProgramToTime> candidates{};
  bool reference_is_checked = true;  // false when a ceiling stands in for it
};

struct Times {
  Timing reference;
  std::optional<Timing> ceiling{};
  std::vector<Timed> candidates{};
};

struct StoppingCriterion {
  // Given the candidates' ratios to the reference, says what is still in doubt for each.
  std::function<std::vector<CloseCall>(const std::vector<Estimate>&)> close_calls;
  // What else is using the machine, or slowing it; asked between rounds.
  std::function<std::optional<std::string>()> disturbance;
  std::function<void(int round)> on_round;
  bool repeats_disturbed = true;  // otherwise such rounds are only flagged
};

// Adds one round to the series of the reference and of each program that is due, or marks a program as failed.
using TakeRound = std::function<void(TimingState& reference, const std::vector<TimingState*>& due)>;

// Decides who gets how many rounds. It runs nothing itself.
Times measure_programs(const Lab& lab, const ProgramSet& programs, const StoppingCriterion& criterion,
                       const TakeRound& take_round);

}  // namespace warplab
