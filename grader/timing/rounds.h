// Times a lab's programs in rounds, each in a fresh process, with the reference between their calls.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/build/program.h"
#include "grader/judge/seed.h"
#include "grader/model/lab.h"
#include "grader/model/machine.h"
#include "grader/model/timing.h"

namespace warplab {

// One of the three is set.
struct Timed {
  std::optional<Timing> timing{};
  std::optional<Finding> failure{};
  std::string grader_error{};
};

struct Field {
  Program reference;
  std::optional<Program> ceiling{};
  std::vector<Program> contestants{};
};

struct Times {
  Timing reference;
  std::optional<Timing> ceiling{};
  std::vector<Timed> contestants{};
};

struct Referee {
  // Given the contestants' ratios to the reference, says which of them need more rounds.
  std::function<std::vector<bool>(const std::vector<Estimate>&)> undecided;
  std::function<void(int round)> on_round;
};

inline constexpr int regular_rounds = 6;

// Throws GraderError when the reference fails.
Times time_field(const Lab& lab, const Field& field, const Machine& machine, const Seed& seed, const Referee& referee);

}  // namespace warplab
