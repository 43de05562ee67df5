// Times accepted files beside a lab's reference and ceiling.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/grading/ledger.h"
#include "grader/judge/evaluate.h"
#include "grader/model/scoring.h"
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

// A checked file.
struct Contender {
  Evaluation evaluation{};  // if it has no program, one is built from the source when a round is due
  Source source{};
  Series series{};
  std::string attempt{};  // its name in the ledger
  bool trusted = false;   // its time is never held
};

// Reports each round. With a `scoring`, close calls get more rounds.
Referee referee_for(const Lab& lab, const Setting& setting, const std::optional<Scoring>& scoring = {});

// Gives each file that was accepted on hardware its timing, or the verdict that it earned while it was timed.
// The ledger has the yardsticks' earlier rounds, and gets every new one.
Yardsticks hold_contest(const Lab& lab, const std::vector<Contender*>& contenders, const Setting& setting,
                        const std::optional<Scoring>& scoring = {}, const Ledger& ledger = {});

}  // namespace warplab
