#include "grader/check/cases.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "grader/check/diagnosis.h"
#include "grader/check/picture.h"

namespace warplab {
namespace {

constexpr const char* ranked_remark = " (the ranked size)";

// For a wrong output that only a large case shows.
std::string hint_on_size(const Lab& lab, const Trial& trial) {
  if (trial.only_tail_wrong && trial.wrong->kind == Kind::unwritten_output) {
    return lab.cuda() ? "only the tail is unwritten, and only at this size: a grid of fixed or capped size needs a "
                        "grid-stride loop."
                      : "only the tail is unwritten, and only at this size: does a loop have a fixed bound?";
  }
  const char* const evidence = trial.only_tail_wrong
                                   ? "the smaller cases are right, and so is this one up to that element"
                                   : "the smaller cases are right";
  const char* const places = !lab.cuda()             ? "a later strip"
                             : trial.only_tail_wrong ? "the end of the grid, a loop's second lap, a later row of blocks"
                                                     : "a later tile";
  return fmt::format(
      "{}. Look at what only this size reaches: a path for round sizes, {}, or an index that is too large for its "
      "type.",
      evidence, places);
}

// The emulator seldom runs the ranked size whole, and then there is no memory to spare for its answers.
AnswerCache* cache_for(const LargeCase& large, const Seed& seed, bool emulated) {
  return large.is == LargeCase::Is::middle ? &seed.middle_answers() : emulated ? nullptr : &seed.answers();
}

// Keeps the smallest case with a fault, and the smallest other one with a wrong output.
class CaseRunner {
 public:
  CaseRunner(Runner& runner, const Lab& lab, const Plan& plan)
      : runner_(runner), lab_(lab), plan_(plan), diagnosis_(lab) {}

  // Returns whether later cases can tell more.
  bool run_small(std::size_t index, const std::string& name, const Contents& contents, const Effort& effort) {
    const bool failed_before = failed();
    runner_.set_effort(effort);
    const Trial trial = run(name, contents, lab_.settings.limits.small_call_seconds, {});
    const std::size_t known = report_.findings.size();
    const bool go_on = take(trial);
    if (!failed_before || report_.findings.size() > known) report_.small_cases = index + 1;
    if (!go_on || has_error(trial.faults)) return go_on;
    if (trial.wrong) {
      if (!trial.wrong->output_index) return true;  // no one element is to blame
      const Contents judged = contents.about(*trial.wrong->output_index);
      diagnosis_.add_failure(judged, output_of(judged));
      keep_for_picture(name, judged);
    } else {
      diagnosis_.add_pass(contents);
    }
    return true;
  }

  void run_large(const LargeCase& large, const Seed& seed) {
    const Contents contents = lab_.problem->contents_for(large.shape.call, large.key);
    runner_.set_effort(large.effort);
    Trial trial = run(large.shape.name, contents, lab_.settings.limits.call_seconds,
                      {cache_for(large, seed, runner_.emulated()), most_sampled_elements(large.shape)});
    if (large.is == LargeCase::Is::ranked) {
      report_.ranked.compared += trial.coverage.compared;
      report_.ranked.elements += trial.coverage.elements;
    }
    if (trial.wrong) trial.wrong->hint = hint_on_size(lab_, trial);
    take(trial);
    if (wrong_ && trial.wrong && trial.wrong->output_index && plan_.diagnose && large.is == LargeCase::Is::middle)
      keep_for_picture(large.shape.name, contents.about(*trial.wrong->output_index));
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
    if (wrong_ && report_.findings[*wrong_].hint.empty() && report_.findings[*wrong_].output_index) {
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

  Trial run(const std::string& name, const Contents& contents, double seconds, const Comparing& comparing) {
    if (plan_.before_call) plan_.before_call(name);
    return run_trial(runner_, lab_, name, contents, plan_.patience * seconds, comparing);
  }

  std::span<const std::byte> output_of(const Contents& contents) const {
    return runner_.arena().buffer(contents.call().output_index());
  }

  void keep_for_picture(const std::string& name, const Contents& contents) {
    const std::span<const std::byte> output = output_of(contents);
    const Extent& extent = contents.call().output().extent;
    if (extent.rows * extent.columns == 1 || (largest_ && output.size() <= largest_->output.size())) return;
    largest_ = {name, contents, {output.begin(), output.end()}};
    largest_->contents.store();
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

}  // namespace

std::string names_of(const std::vector<Case>& cases) {
  std::vector<std::string> names(cases.size());
  std::transform(cases.begin(), cases.end(), names.begin(), [](const Case& each) { return each.name; });
  return join(names, " and ");
}

std::vector<LargeCase> large_cases(const Lab& lab, const Seed& seed, const Plan& plan) {
  const Parameters& parameters = lab.settings.parameters;
  const std::vector<Case> ranked = lab.problem->ranked_cases(parameters, seed.key("ranked cases"));
  std::vector<LargeCase> cases;
  if (plan.middle && lab.problem->middle_cases != nullptr) {
    for (const Case& middle : lab.problem->middle_cases(parameters, seed.key("middle cases"))) {
      if (std::any_of(ranked.begin(), ranked.end(), [&](const Case& each) { return middle.work < each.work; })) {
        cases.push_back(
            {LargeCase::Is::middle, middle, seed.key("middle " + middle.name), effort_for_whole(middle, plan.depth)});
      }
    }
  }
  for (const Case& each : plan.ranked ? ranked : std::vector<Case>{}) {
    cases.push_back(
        {LargeCase::Is::ranked, each, seed.key(each.name), effort_for_ranked(each, ranked.size(), plan.depth)});
    cases.back().shape.name += ranked_remark;
  }
  if (plan.only_large_case)
    std::erase_if(cases, [&](const LargeCase& each) { return each.shape.name != plan.only_large_case; });
  return cases;
}

CaseReport run_cases(Runner& runner, const Lab& lab, const Seed& seed, const Plan& plan) {
  const std::array versions{lab.problem->small_cases(lab.settings.parameters, seed.key("small cases", 0)),
                            lab.problem->small_cases(lab.settings.parameters, seed.key("small cases", 1))};
  CaseRunner case_runner(runner, lab, plan);
  for (std::size_t index = 0; index < std::min(plan.small_cases, versions[0].size()); ++index) {
    for (std::size_t call = 0; call < (index < plan.repeated_cases ? 2 : 1); ++call) {
      const Case& small = versions.at(call)[index];
      Contents contents = lab.problem->contents_for(small.call, seed.key(small.name, call));
      contents.store();
      const std::string name = small.name + (call == 0 ? "" : ", called again with other inputs");
      if (!case_runner.run_small(index, name, contents, effort_for_whole(small, plan.depth)))
        return case_runner.finish();
    }
  }
  if (plan.after_small_cases && !case_runner.failed())
    plan.after_small_cases(std::min(plan.small_cases, versions[0].size()));
  for (const LargeCase& large : large_cases(lab, seed, plan)) {
    if (!case_runner.failed()) case_runner.run_large(large, seed);
  }
  return case_runner.finish();
}

void work_out_answers(const Lab& lab, const Seed& seed, const Plan& plan, StopToken stop) {
  for (const LargeCase& large : large_cases(lab, seed, plan)) {
    const Contents contents = lab.problem->contents_for(large.shape.call, large.key);
    for (const int index : contents.call().indices_where(&Buffer::has_oracle))
      cache_for(large, seed, false)->answers_for(*lab.problem, contents.about(index), stop);
  }
}

}  // namespace warplab
