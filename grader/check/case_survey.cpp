#include "grader/check/case_survey.h"

#include <cmath>
#include <set>

#include "grader/check/comparison.h"
#include "grader/check/program_checks.h"
#include "grader/compile/build.h"
#include "grader/compile/emulated/build.h"
#include "grader/machine/probe.h"

namespace warplab {
namespace {

class Surveyor {
 public:
  Surveyor(const Lab& lab, const Program& program) : lab_(lab), program_(program) {}

  // Once a call has run out of time, the remaining cases count as wrong, so that an endless loop costs one limit.
  void run(const std::string& name, const Contents& contents, double seconds, AnswerCache* cache) {
    ++count_.total;
    if (timed_out_) return;
    if (!runner_) runner_.emplace(lab_, program_).allow_overruns();
    const Trial trial = run_trial(*runner_, lab_, name, contents, seconds, cache);
    if (trial.ended) {
      timed_out_ = trial.faults.back().kind == Kind::timeout;
      runner_.reset();
      return;
    }
    if (!trial.wrong) ++count_.right;
    if (cache == nullptr) note_written_values(contents);
  }

  CaseSurvey survey() const { return {count_, written_.size() > 1}; }

 private:
  void note_written_values(const Contents& contents) {
    const Buffer& buffer = contents.call().output();
    const std::byte* const output = runner_->arena().buffer(contents.call().output_index()).data();
    for (std::int64_t row = 0; row < buffer.extent.rows; ++row) {
      for (std::int64_t column = 0; column < buffer.extent.columns && written_.size() < 2; ++column) {
        const std::int64_t position = row * buffer.extent.pitch + column;
        const double value = element_value(buffer.type, output, position);
        if (!std::isnan(value) && value != garbage_at(contents, position)) written_.insert(value);
      }
    }
  }

  const Lab& lab_;
  const Program& program_;
  std::optional<Runner> runner_;
  CaseCount count_;
  std::set<double> written_;
  bool timed_out_ = false;
};

CaseSurvey survey_with(const Lab& lab, const Program& program, const Seed& seed) {
  const bool emulated = program.emulated;
  Surveyor surveyor(lab, program);
  for (const Case& small : lab.problem->small_cases(lab.settings.parameters, seed.key("small cases"))) {
    Contents contents(small.call, seed.key(small.name));
    contents.store();
    surveyor.run(small.name, contents, (emulated ? emulated_plan.patience : 1) * lab.settings.limits.small_call_seconds,
                 nullptr);
  }
  if (emulated) return surveyor.survey();
  for (const Case& ranked : lab.problem->ranked_cases(lab.settings.parameters, seed.key("ranked cases")))
    surveyor.run(ranked.name, Contents(ranked.call, seed.key(ranked.name)), lab.settings.limits.call_seconds,
                 &seed.answers());
  return surveyor.survey();
}

}  // namespace

std::optional<CaseSurvey> survey_cases(const Lab& lab, const Source& source, const Testbed& testbed, const Seed& seed) {
  const std::optional<std::string> obstacle = obstacle_to(lab, testbed.machine);
  if (obstacle && !lab.cuda()) throw CannotRun({Kind::unsupported, *obstacle});
  const bool emulated = obstacle.has_value();
  std::optional<Program> program =
      (emulated ? build_emulated(lab, source, testbed) : build(lab, source, testbed)).program;
  if (!program) return std::nullopt;
  return forwarded_if_possible(lab, *program, [&] { return survey_with(lab, *program, seed); });
}

}  // namespace warplab
