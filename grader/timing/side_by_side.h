// Times accepted files beside a lab's reference and ceiling.
#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/base/progress.h"
#include "grader/check/evaluate.h"
#include "grader/model/scoring.h"
#include "grader/timing/schedule.h"

namespace warplab {

struct TimingContext {
  const Machine& machine;
  const Seed& seed;
  Progress progress;
};

struct Yardsticks {
  std::optional<Timing> reference;
  std::optional<Timing> ceiling;
};

// Keeps each program's rounds as they end, so that a later run can go on from them. By default it keeps nothing.
struct RoundLog {
  std::function<Series(const Source&)> yardstick_rounds = [](const Source& /*yardstick*/) { return Series{}; };
  // A yardstick has an empty name and result.
  std::function<void(const std::string& name, const Source&, const Result&, const Series&)> keep{};
};

struct CheckedFile {
  Evaluation evaluation{};  // if it has no program, one is built from the source when a round is due
  Source source{};
  Series series{};
  std::string attempt{};  // its name in the log
  bool trusted = false;   // its time is never held
};

// Reports each round. With a `scoring`, close calls get more rounds.
StoppingCriterion stopping_criterion_for(const Lab& lab, const TimingContext& context,
                                         const std::optional<Scoring>& scoring = {});

// Gives each file that was accepted on hardware its timing, or the verdict that it earned while it was timed.
// The log has the yardsticks' earlier rounds, and gets every new one.
Yardsticks time_side_by_side(const Lab& lab, const std::vector<CheckedFile*>& checked_files,
                             const TimingContext& context, const std::optional<Scoring>& scoring = {},
                             const RoundLog& log = {});

// Turns an accepted file that is slower than that into a timeout.
void fail_if_too_slow(Result& result, std::optional<double> slowest_ms);

}  // namespace warplab
