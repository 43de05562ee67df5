#include "grader/check/cases.h"

#include <algorithm>

#include "common/text.h"
#include "grader/check/diagnosis.h"
#include "grader/check/picture.h"

namespace warplab {
namespace {

constexpr const char* ranked_remark = " (the ranked size)";

// Keeps the smallest case with a fault, and the smallest other one with a wrong output.
class CaseRunner {
 public:
  CaseRunner(Runner& runner, const Lab& lab, const Plan& plan)
      : runner_(runner), lab_(lab), plan_(plan), diagnosis_(lab) {}

  // Returns whether later cases can tell more.
  bool run_small(std::size_t index, const std::string& name, const Contents& contents) {
    const bool failed_before = failed();
    const Trial trial = run(name, contents, lab_.settings.limits.small_call_seconds, nullptr);
    const std::size_t known = report_.findings.size();
    const bool go_on = take(trial);
    if (!failed_before || report_.findings.size() > known) report_.small_cases = index + 1;
    if (!go_on || has_error(trial.faults)) return go_on;
    if (trial.wrong) {
      const std::span<const std::byte> output = runner_.arena().buffer(contents.call().output_index());
      diagnosis_.add_failure(contents, output);
      if (!largest_ || output.size() > largest_->output.size())
        largest_ = {name, contents, {output.begin(), output.end()}};
    } else {
      diagnosis_.add_pass(contents);
    }
    return true;
  }

  void run_ranked(const std::string& name, const Contents& contents, AnswerCache& cache) {
    Trial trial = run(name, contents, lab_.settings.limits.call_seconds, &cache);
    for (Finding& fault : trial.faults) fault.at_ranked_size = true;
    if (trial.wrong) trial.wrong->at_ranked_size = true;
    take(trial);
  }

  bool failed() const { return faulted_ || wrong_; }

  CaseReport finish() {
    try {
      if (!failed()) runner_.finish();
      add_new(report_.findings, runner_.take_faults());
      if (!has_error(report_.findings)) runner_.release_gpu();
    } catch (const RunnerEnded& ended) {
      report_.findings.push_back(ended.finding);
    }
    if (wrong_) {
      report_.findings[*wrong_].hint = diagnosis_.hint();
      report_.findings[*wrong_].nothing_written = diagnosis_.nothing_written();
    }
    if (wrong_ && largest_)
      add_picture(report_.findings[*wrong_], *lab_.problem, largest_->name, largest_->contents, largest_->output);
    return report_;
  }

 private:
  struct Failure {
    std::string name;
    Contents contents;
    Bytes output;
  };

  Trial run(const std::string& name, const Contents& contents, double seconds, AnswerCache* cache) {
    if (plan_.before_call) plan_.before_call(name);
    return run_trial(runner_, lab_, name, contents, plan_.patience * seconds, cache);
  }

  bool take(const Trial& trial) {
    Findings& findings = report_.findings;
    if (has_error(trial.faults)) {
      if (!std::exchange(faulted_, true)) add_new(findings, trial.faults);
      // A grid that is rounded down is empty in the smallest cases. Only a larger one shows the missing tail.
      const auto refused = [](const Finding& fault) { return fault.kind == Kind::launch_failed; };
      return plan_.diagnose && !trial.ended && std::all_of(trial.faults.begin(), trial.faults.end(), refused);
    }
    if (!wrong_) add_new(findings, trial.faults);
    if (trial.wrong && !wrong_) {
      wrong_ = findings.size();
      findings.push_back(*trial.wrong);
    }
    return plan_.diagnose || !wrong_;
  }

  Runner& runner_;
  const Lab& lab_;
  const Plan& plan_;
  Diagnosis diagnosis_;
  CaseReport report_;
  std::optional<Failure> largest_;  // it shows the pattern best
  bool faulted_ = false;
  std::optional<std::size_t> wrong_;  // its place among the findings
};

std::vector<Case> ranked_cases(const Lab& lab, const Seed& seed) {
  return lab.problem->ranked_cases(lab.settings.parameters, seed.key("ranked cases"));
}

}  // namespace

std::string names_of(const std::vector<Case>& cases) {
  std::vector<std::string> names(cases.size());
  std::transform(cases.begin(), cases.end(), names.begin(), [](const Case& each) { return each.name; });
  return join(names, " and ");
}

CaseReport run_cases(Runner& runner, const Lab& lab, const Seed& seed, const Plan& plan) {
  const std::array versions{lab.problem->small_cases(lab.settings.parameters, seed.key("small cases", 0)),
                            lab.problem->small_cases(lab.settings.parameters, seed.key("small cases", 1))};
  CaseRunner case_runner(runner, lab, plan);
  for (std::size_t index = 0; index < std::min(plan.small_cases, versions[0].size()); ++index) {
    for (std::size_t call = 0; call < (index < plan.repeated_cases ? 2 : 1); ++call) {
      const Case& small = versions.at(call)[index];
      Contents contents(small.call, seed.key(small.name, call));
      contents.store();
      const std::string name = small.name + (call == 0 ? "" : ", called again with other inputs");
      if (!case_runner.run_small(index, name, contents)) return case_runner.finish();
    }
  }
  if (plan.after_small_cases && !case_runner.failed())
    plan.after_small_cases(std::min(plan.small_cases, versions[0].size()));
  for (const Case& ranked : ranked_cases(lab, seed)) {
    if (!plan.ranked || case_runner.failed()) break;
    case_runner.run_ranked(ranked.name + ranked_remark, Contents(ranked.call, seed.key(ranked.name)), seed.answers());
  }
  return case_runner.finish();
}

void work_out_answers(const Lab& lab, const Seed& seed, StopToken stop) {
  for (const Case& ranked : ranked_cases(lab, seed))
    seed.answers().answers_for(*lab.problem, Contents(ranked.call, seed.key(ranked.name)), stop);
}

Findings run_ranked_unchecked(Runner& runner, const Lab& lab, const Seed& seed, const Plan& plan) {
  for (const Case& ranked : ranked_cases(lab, seed)) {
    if (plan.before_call) plan.before_call(ranked.name + ranked_remark);
    Findings faults = run_blind_trial(runner, ranked.name + ranked_remark, ranked.call,
                                      plan.patience * lab.settings.limits.small_call_seconds);
    for (Finding& fault : faults) fault.at_ranked_size = true;
    if (has_error(faults)) return faults;
  }
  return {};
}

}  // namespace warplab
