#include "grader/timing/check_and_time.h"

#include <cmath>

namespace warplab {

TimedFile check_and_time(const Lab& lab, const Source& source, const TimingContext& context, Baseline baseline,
                         const std::optional<Source>& rival) {
  TimingPlan plan{.built_ahead = prepare_timing(lab, context.testbed, baseline)};
  const Evaluation evaluation = evaluate(lab, source, context.testbed, context.seed);
  const auto time_beside = [&](Baseline pace) {
    CheckedFile own{evaluation, source};
    CheckedFile other{{blank_result(lab, context.testbed), {}}, rival.value_or(Source{})};
    std::vector<CheckedFile*> files{&own};
    if (rival && evaluation.program) files.push_back(&other);
    plan.baseline = pace;
    const Yardsticks yardsticks = time_side_by_side(lab, files, context, plan);
    const Result& result = own.evaluation.result;
    return TimedFile{result, evaluation.program, result.timing,
                     pace == Baseline::reference ? yardsticks.reference : std::nullopt, other.evaluation.result.timing};
  };
  // A students' copy may lack the reference, or have one that this machine cannot run.
  const bool may_lack_reference = baseline == Baseline::reference && context.testbed.installation.handed_out;
  if (may_lack_reference && !exists(lab.settings.reference)) baseline = Baseline::ceiling;
  TimedFile timed = time_beside(baseline);
  if (may_lack_reference && baseline == Baseline::reference && timed.result.verdict == Verdict::grader_error)
    timed = time_beside(Baseline::ceiling);
  if (timed.result.timing && !timed.reference) timed.result.timing->ratio = {NAN, NAN, NAN};
  fail_if_too_slow(timed.result, lab.settings.slowest_ms);
  return timed;
}

}  // namespace warplab
