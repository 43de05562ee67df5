#include "grader/timing/side_by_side.h"

#include <fmt/format.h>

#include "grader/compile/build.h"
#include "grader/compile/read_source.h"
#include "grader/machine/gpu_health.h"
#include "grader/machine/probe.h"
#include "grader/timing/ranks.h"

namespace warplab {
namespace {

ProgramToTime yardstick(const Lab& lab, const std::filesystem::path& file, const Testbed& testbed,
                        const TimingPlan& plan) {
  const Source source = read_kit_source(lab, file);
  const RoundLog& log = plan.log;
  return {.build =
              [&, source, file] {
                return plan.built_ahead.contains(file) ? plan.built_ahead.at(file).get()
                                                       : program_from(lab, source, testbed, Purpose::yardstick);
              },
          .series = log.yardstick_rounds(source),
          .keep =
              [&, source](const Series& series, const auto& /*failure*/) {
                if (log.keep) log.keep("", source, {}, series);
              }};
}

ProgramToTime candidate(const Lab& lab, CheckedFile& checked, const Testbed& testbed, const RoundLog& log) {
  return {.build =
              [&] {
                const std::optional<Program>& built = checked.evaluation.program;
                return built ? *built : program_from(lab, checked.source, testbed, Purpose::submission);
              },
          .series = checked.series,
          .tensor_cores = checked.evaluation.result.tensor_cores,
          .trusted = checked.trusted,
          .keep =
              [&](const Series& series, const std::optional<Finding>& failure) {
                checked.series = series;
                if (failure) checked.evaluation.result.add({*failure});
                if (log.keep) log.keep(checked.attempt, checked.source, checked.evaluation.result, series);
              }};
}

std::vector<CheckedFile*> fit_for_timing(std::vector<CheckedFile*> checked_files) {
  std::erase_if(checked_files, [](const CheckedFile* checked) {
    const Result& result = checked->evaluation.result;
    return result.verdict != Verdict::accepted || !result.ranked || result.device == Device::emulated;
  });
  return checked_files;
}

}  // namespace

BuiltAhead prepare_timing(const Lab& lab, const Testbed& testbed, Baseline baseline) {
  BuiltAhead built;
  if (!lab.ranked || obstacle_to(lab, testbed.machine)) return built;
  for (const std::filesystem::path& file :
       {baseline == Baseline::reference ? lab.settings.reference : lab.ceiling, lab.ceiling}) {
    if (built.contains(file)) continue;
    built[file] = std::async(std::launch::async, [&, file] {
      return program_from(lab, read_kit_source(lab, file), testbed, Purpose::yardstick);
    });
  }
  if (!lab.host_pointers()) testbed.gpu_pool->start_ahead(testbed, {}, 2);
  return built;
}

StoppingCriterion stopping_criterion_for(const Lab& lab, const TimingContext& context,
                                         const std::optional<Scoring>& scoring) {
  StoppingCriterion criterion;
  if (scoring) {
    criterion.close_calls = [&lab, scoring](const std::vector<Estimate>& ratios) {
      return close_calls_among(ratios, scoring->tie_factor(lab.host_pointers()), scoring->place_bonus.size());
    };
  }
  if (lab.cuda()) criterion.disturbance = [&] { return gpu_disturbance(context.testbed); };
  criterion.on_round = [&](int round) {
    const std::string text = round <= regular_rounds
                                 ? fmt::format("timing {}: round {} of {}", lab.name, round, regular_rounds)
                                 : fmt::format("timing {}: round {}, to be surer", lab.name, round);
    context.progress({text, std::min(1.0, (round - 1.0) / regular_rounds)});
  };
  return criterion;
}

TakeRound real_rounds(const Lab& lab, const TimingContext& context) {
  return [&](TimingState& reference, const std::vector<TimingState*>& due) {
    run_round(lab, context.testbed, context.seed, reference, due);
  };
}

Yardsticks time_side_by_side(const Lab& lab, const std::vector<CheckedFile*>& checked_files,
                             const TimingContext& context, const TimingPlan& plan) {
  const Testbed& testbed = context.testbed;
  const RoundLog& log = plan.log;
  const bool has_reference = plan.baseline == Baseline::reference;
  std::string failure;
  for (int attempt = 0; attempt < 2; ++attempt) {
    const std::vector<CheckedFile*> accepted = fit_for_timing(checked_files);
    if (accepted.empty()) return {};
    try {
      ProgramSet programs{yardstick(lab, has_reference ? lab.settings.reference : lab.ceiling, testbed, plan),
                          yardstick(lab, lab.ceiling, testbed, plan),
                          {},
                          has_reference};
      for (CheckedFile* checked : accepted) programs.candidates.push_back(candidate(lab, *checked, testbed, log));
      const Times times = measure_programs(lab, programs, stopping_criterion_for(lab, context, plan.scoring),
                                           real_rounds(lab, context));
      for (std::size_t index = 0; index < accepted.size(); ++index) {
        const Timed& timed = times.candidates[index];
        Result& result = accepted[index]->evaluation.result;
        result.timing = timed.timing;
        if (timed.grader_error) result.leave_undecided(Verdict::grader_error, *timed.grader_error);
      }
      return {times.reference, times.ceiling};
    } catch (const GraderError& error) {
      failure = error.what();
    }
  }
  for (CheckedFile* checked : fit_for_timing(checked_files)) {
    checked->evaluation.result.leave_undecided(Verdict::grader_error, failure);
  }
  return {};
}

void fail_if_too_slow(Result& result, std::optional<double> slowest_ms) {
  if (!slowest_ms || !result.timing || result.timing->held) return;
  const double ms = 1e-3 * result.timing->us.median;
  if (ms <= *slowest_ms) return;
  result.add({{Kind::timeout,
               fmt::format("it is right, but a call takes {:.3f} ms, and the course allows {:g}", ms, *slowest_ms)}});
  result.timing.reset();
  result.cases = {1, 1};
}

}  // namespace warplab
