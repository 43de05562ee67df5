#include "grader/grading/contest.h"

#include <fmt/core.h>

#include <future>

#include "grader/build/build.h"
#include "grader/intake/read_source.h"
#include "grader/ranking/ranks.h"

namespace warplab {
namespace {

Field build_yardsticks(const Lab& lab, const Machine& machine) {
  auto ceiling = std::async(std::launch::async,
                            [&] { return build(lab, read_kit_source(lab, lab.ceiling), machine, Purpose::yardstick); });
  const Build reference = build(lab, read_kit_source(lab, lab.reference), machine, Purpose::yardstick);
  if (!reference.program) throw GraderError("the reference does not build: " + reference.errors.front().message);
  return {*reference.program, ceiling.get().program};
}

void record(Result& result, const Timed& timed) {
  result.timing = timed.timing;
  if (timed.failure) result.add({*timed.failure});
  if (!timed.grader_error.empty()) result.leave_undecided(Verdict::grader_error, timed.grader_error);
}

}  // namespace

Referee referee_for(const Lab& lab, const Progress& progress, std::optional<double> tie_factor) {
  Referee referee;
  if (tie_factor) referee.undecided = [=](const auto& ratios) { return undecided_ratios(ratios, *tie_factor); };
  referee.on_round = [&](int round) {
    progress(round <= regular_rounds ? fmt::format("timing {}: round {} of {}", lab.name, round, regular_rounds)
                                     : fmt::format("timing {}: round {}, for close calls", lab.name, round));
  };
  return referee;
}

Yardsticks hold_contest(const Lab& lab, const std::vector<Evaluation*>& evaluations, const Setting& setting,
                        std::optional<double> tie_factor) {
  std::vector<Evaluation*> accepted = evaluations;
  std::erase_if(accepted, [](const Evaluation* evaluation) { return !evaluation->program; });
  if (accepted.empty()) return {};
  std::string failure;
  for (int attempt = 0; attempt < 2; ++attempt) {
    try {
      Field field = build_yardsticks(lab, setting.machine);
      for (const Evaluation* evaluation : accepted) field.contestants.push_back(*evaluation->program);
      const Times times =
          time_field(lab, field, setting.machine, setting.seed, referee_for(lab, setting.progress, tie_factor));
      for (std::size_t index = 0; index < accepted.size(); ++index)
        record(accepted[index]->result, times.contestants[index]);
      return {times.reference, times.ceiling};
    } catch (const std::runtime_error& error) {
      failure = error.what();
    }
  }
  for (Evaluation* evaluation : accepted) evaluation->result.leave_undecided(Verdict::grader_error, failure);
  return {};
}

}  // namespace warplab
