// Times accepted files beside a lab's reference and ceiling.
#pragma once
#include <functional>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/base/progress.h"
#include "grader/check/evaluate.h"
#include "grader/model/scoring.h"
#include "grader/timing/schedule.h"

namespace warplab {

struct TimingContext {
  const Testbed& testbed;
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

// What files are timed beside. The ceiling sets the pace where there is no reference, or only a file's own time
// matters.
enum class Baseline { reference, ceiling };

// Yardsticks, by their files.
using BuiltAhead = std::map<std::filesystem::path, std::shared_future<Program>>;

// Starts to build the yardsticks and to open the GPU, so that both are ready when the files have been checked.
BuiltAhead prepare_timing(const Lab& lab, const Testbed& testbed, Baseline baseline = Baseline::reference);

struct TimingPlan {
  Baseline baseline = Baseline::reference;
  std::optional<Scoring> scoring{};  // with it, close calls get more rounds
  RoundLog log{};                    // has the yardsticks' earlier rounds, and gets every new one
  BuiltAhead built_ahead{};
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

// Takes real rounds. It points to the lab and the context.
TakeRound real_rounds(const Lab& lab, const TimingContext& context);

// Gives each file that was accepted on hardware its timing, or the verdict that it earned while it was timed.
Yardsticks time_side_by_side(const Lab& lab, const std::vector<CheckedFile*>& checked_files,
                             const TimingContext& context, const TimingPlan& plan = {});

// Gives an accepted file the verdict timeout if its median call takes longer than `slowest_ms`.
void fail_if_too_slow(Result& result, std::optional<double> slowest_ms);

}  // namespace warplab
