// Times accepted files beside a lab's reference and ceiling.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/judge/evaluate.h"
#include "grader/timing/rounds.h"

namespace warplab {

// Told of each step, for showing to the user. It may be called from several threads.
using Progress = std::function<void(const std::string&)>;

struct Setting {
  const Machine& machine;
  const Seed& seed;
  Progress progress;
};

struct Yardsticks {
  std::optional<Timing> reference;
  std::optional<Timing> ceiling;
};

// Reports each round. With a `tie_factor`, close calls get more rounds.
Referee referee_for(const Lab& lab, const Progress& progress, std::optional<double> tie_factor = {});

// Gives each evaluation that has a program its timing, or the verdict that it earned while it was timed.
Yardsticks hold_contest(const Lab& lab, const std::vector<Evaluation*>& evaluations, const Setting& setting,
                        std::optional<double> tie_factor = {});

}  // namespace warplab
