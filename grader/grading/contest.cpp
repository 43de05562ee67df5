#include "grader/grading/contest.h"

#include <fmt/core.h>

#include "grader/build/build.h"
#include "grader/intake/read_source.h"
#include "grader/kit/gpu_health.h"
#include "grader/ranking/ranks.h"

namespace warplab {
namespace {

Entrant yardstick(const Lab& lab, const std::filesystem::path& file, const Machine& machine, const Ledger& ledger) {
  const Source source = read_kit_source(lab, file);
  return {.build = [&, source] { return program_from(lab, source, machine, Purpose::yardstick); },
          .series = ledger.read("", source).value_or(Sheet{}).series,
          .keep =
              [&, source](const Series& series, const auto& /*failure*/) {
                ledger.write("", source, {{}, series});
              }};
}

Entrant contestant(const Lab& lab, Contender& contender, const Machine& machine, const Ledger& ledger) {
  return {.build =
              [&] {
                const std::optional<Program>& checked = contender.evaluation.program;
                return checked ? *checked : program_from(lab, contender.source, machine, Purpose::submission);
              },
          .series = contender.series,
          .tensor_cores = contender.evaluation.result.tensor_cores,
          .trusted = contender.trusted,
          .keep =
              [&](const Series& series, const std::optional<Finding>& failure) {
                contender.series = series;
                if (failure) contender.evaluation.result.add({*failure});
                ledger.write(contender.attempt, contender.source, {contender.evaluation.result, series});
              }};
}

std::vector<Contender*> fit_for_timing(std::vector<Contender*> contenders) {
  std::erase_if(contenders, [](const Contender* contender) {
    const Result& result = contender->evaluation.result;
    return result.verdict != Verdict::accepted || !result.ranked || result.device == Device::emulated;
  });
  return contenders;
}

}  // namespace

Referee referee_for(const Lab& lab, const Setting& setting, const std::optional<Scoring>& scoring) {
  Referee referee;
  if (scoring) {
    referee.undecided = [&lab, scoring](const std::vector<Estimate>& ratios, bool only_for_bonus) {
      return undecided_ratios(ratios, scoring->tie_factor(lab.host_pointers),
                              only_for_bonus ? scoring->place_bonus.size() : SIZE_MAX);
    };
  }
  if (lab.cuda) referee.disturbance = [&] { return gpu_disturbance(*setting.machine.gpu); };
  referee.on_round = [&](int round) {
    setting.progress(round <= regular_rounds ? fmt::format("timing {}: round {} of {}", lab.name, round, regular_rounds)
                                             : fmt::format("timing {}: round {}, to be surer", lab.name, round));
  };
  return referee;
}

Yardsticks hold_contest(const Lab& lab, const std::vector<Contender*>& contenders, const Setting& setting,
                        const std::optional<Scoring>& scoring, const Ledger& ledger) {
  const Machine& machine = setting.machine;
  std::string failure;
  for (int attempt = 0; attempt < 2; ++attempt) {
    const std::vector<Contender*> accepted = fit_for_timing(contenders);
    if (accepted.empty()) return {};
    try {
      Field field{yardstick(lab, lab.reference, machine, ledger), yardstick(lab, lab.ceiling, machine, ledger)};
      for (Contender* contender : accepted) field.contestants.push_back(contestant(lab, *contender, machine, ledger));
      const Times times = time_field(lab, field, machine, setting.seed, referee_for(lab, setting, scoring));
      for (std::size_t index = 0; index < accepted.size(); ++index) {
        const Timed& timed = times.contestants[index];
        Result& result = accepted[index]->evaluation.result;
        result.timing = timed.timing;
        if (!timed.grader_error.empty()) result.leave_undecided(Verdict::grader_error, timed.grader_error);
      }
      return {times.reference, times.ceiling};
    } catch (const GraderError& error) {
      failure = error.what();
    }
  }
  for (Contender* contender : fit_for_timing(contenders)) {
    contender->evaluation.result.leave_undecided(Verdict::grader_error, failure);
  }
  return {};
}

}  // namespace warplab
