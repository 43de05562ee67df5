#include "grader/judge/cases.h"

#include <algorithm>

namespace warplab {
namespace {

bool is_refused_launch(const Finding& finding) { return finding.kind == Kind::launch_failed; }

// Returns whether later cases can tell more.
bool take(Findings& findings, const Trial& trial) {
  const bool failed_before = has_error(findings);
  if (has_error(trial.faults)) {
    if (!failed_before) add_new(findings, trial.faults);
    // A grid that is rounded down is empty in the smallest cases. Only a larger one shows the missing tail.
    return !trial.ended && std::all_of(trial.faults.begin(), trial.faults.end(), is_refused_launch);
  }
  add_new(findings, trial.faults);
  if (trial.wrong) findings.push_back(*trial.wrong);
  return !trial.wrong;
}

void finish(Runner& runner, Findings& findings) {
  try {
    runner.finish();
    add_new(findings, runner.take_faults());
  } catch (const RunnerEnded& ended) {
    findings.push_back(ended.finding);
  }
}

}  // namespace

Examination run_cases(Runner& runner, const Lab& lab, const Seed& seed, const Plan& plan) {
  std::vector<std::vector<Case>> versions(plan.calls_per_case);
  for (std::size_t call = 0; call < versions.size(); ++call) {
    versions[call] = lab.problem->small_cases(lab.parameters, seed.key("small cases", call));
  }
  Examination examination;
  Findings& findings = examination.findings;
  for (std::size_t index = 0; index < std::min(plan.small_cases, versions[0].size()); ++index) {
    if (!has_error(findings)) examination.small_cases = index + 1;
    for (std::size_t call = 0; call < versions.size(); ++call) {
      const Case& small = versions[call][index];
      Contents contents(small.call, seed.key(small.name, call));
      contents.store();
      const std::string name = small.name + (call == 0 ? "" : ", called again with other inputs");
      if (!take(findings, run_trial(runner, lab, name, contents, plan.patience * small_case_seconds)))
        return examination;
    }
  }
  if (has_error(findings)) return examination;
  for (const Case& ranked :
       plan.ranked ? lab.problem->ranked_cases(lab.parameters, seed.key("ranked cases")) : std::vector<Case>{}) {
    const Contents contents(ranked.call, seed.key(ranked.name));
    take(findings, run_trial(runner, lab, ranked.name + " (the ranked size)", contents,
                             plan.patience * ranked_case_seconds, seed.key("ranked positions")));
    if (has_error(findings)) return examination;
  }
  finish(runner, findings);
  return examination;
}

}  // namespace warplab
