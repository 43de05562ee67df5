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

  void run_small(const Case& small, Key key) {
    Contents contents = lab_.problem->contents_for(small.call, key);
    contents.store();
    if (!run(small, contents, effort_for_whole(small), lab_.settings.limits.small_call_seconds, nullptr)) return;
    for (const int index : contents.call().indices_where(&Buffer::is_output))
      note_written_values(contents.about(index));
  }

  // A file that has computed nothing so far is not worth the large cases' answers.
  void run_large(const LargeCase& large, const Seed& seed) {
    given_up_ = given_up_ || !survey().computes;
    run(large.shape, lab_.problem->contents_for(large.shape.call, large.key), large.effort,
        lab_.settings.limits.call_seconds,
        large.is == LargeCase::Is::middle ? &seed.middle_answers() : &seed.answers());
  }

  CaseSurvey survey() const { return {count_, written_.size() > 1}; }

 private:
  // Returns whether there is an output. Once a call has run out of time, the remaining cases count as wrong, so that
  // an endless loop costs one limit.
  bool run(const Case& shape, const Contents& contents, const Effort& effort, double seconds, AnswerCache* cache) try {
    if (past_limits_) return false;
    if (given_up_) {
      ++count_.total;
      return false;
    }
    if (!runner_) runner_.emplace(lab_, program_).allow_overruns();
    runner_->set_effort(effort);
    const Trial trial =
        run_trial(*runner_, lab_, shape.name, contents, (program_.emulated ? emulated_plan.patience : 1) * seconds,
                  {cache, most_sampled_elements(shape)});
    if (trial.ended) {
      given_up_ = trial.faults.back().kind == Kind::timeout;
      runner_.reset();
    }
    count_.total += trial.ended || trial.coverage.compared > 0 ? 1 : 0;
    count_.right += trial.coverage.compared > 0 && !trial.wrong ? 1 : 0;
    return !trial.ended;
  } catch (const CannotRun&) {
    if (count_.total == 0) throw;
    past_limits_ = true;
    return false;
  }

  void note_written_values(const Contents& contents) {
    const Buffer& buffer = contents.call().output();
    const std::byte* const output = runner_->arena().buffer(contents.call().output_index()).data();
    for (std::int64_t row = 0; row < buffer.extent.rows; ++row) {
      for (std::int64_t column = 0; column < buffer.extent.columns && written_.size() < 2; ++column) {
        const std::int64_t position = row * buffer.extent.pitch + column;
        const long double value = exact_value(buffer.type, output, position);
        if (!std::isnan(value) && value != garbage_at(contents, position)) written_.insert(value);
      }
    }
  }

  const Lab& lab_;
  const Program& program_;
  std::optional<Runner> runner_;
  CaseCount count_;
  std::set<long double> written_;
  bool given_up_ = false;
  bool past_limits_ = false;
};

CaseSurvey survey_with(const Lab& lab, const Program& program, const Seed& seed) {
  const std::optional<Lease> lease = lease_for_check(lab, program);
  Surveyor surveyor(lab, program);
  for (const Case& small : lab.problem->small_cases(lab.settings.parameters, seed.key("small cases")))
    surveyor.run_small(small, seed.key(small.name));
  for (const LargeCase& large : large_cases(lab, seed)) surveyor.run_large(large, seed);
  return surveyor.survey();
}

}  // namespace

bool failed_when_run(const Result& result) {
  return result.verdict == Verdict::wrong_answer || result.verdict == Verdict::runtime_error ||
         result.verdict == Verdict::timeout;
}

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
