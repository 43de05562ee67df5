#include "grader/judge/evaluate.h"

#include "grader/build/build.h"
#include "grader/intake/read_source.h"
#include "grader/judge/cases.h"
#include "grader/judge/sanitizers.h"
#include "grader/kit/probe.h"

namespace warplab {
namespace {

using Examiner = std::function<void(const Program&, Result&)>;

// A sanitizer names the line, so its report takes the place of a bare crash or a changed guard zone.
Findings merge(Findings sanitized, const Findings& plain) {
  const bool explained = has_error(sanitized);
  for (const Finding& finding : plain) {
    const bool repeats = verdict_for(finding.kind) == Verdict::runtime_error && finding.kind != Kind::launch_failed;
    const bool same_kind = std::any_of(sanitized.begin(), sanitized.end(),
                                       [&](const Finding& other) { return other.kind == finding.kind; });
    if (!explained || !(repeats || same_kind)) sanitized.push_back(finding);
  }
  return sanitized;
}

// Reading garbage does no harm if the result is never used.
void blame_uninitialized_reads(Findings& findings) {
  const bool wrong = std::any_of(findings.begin(), findings.end(),
                                 [](const Finding& finding) { return finding.kind == Kind::wrong_value; });
  for (Finding& finding : findings) {
    if (wrong && finding.kind == Kind::uninitialized_read) finding.severity = Severity::error;
  }
}

void examine(const Lab& lab, const Program& program, const Seed& seed, Result& result) {
  Runner runner(lab, program);
  const Examination plain = run_cases(runner, lab, seed);
  result.printed = runner.close();
  result.checks.push_back(Check::of("cases", plain.findings));
  const Finding* const error = first_error(plain.findings);
  const bool hopeless = error != nullptr && (error->kind == Kind::timeout || error->kind == Kind::out_of_memory ||
                                             error->kind == Kind::forbidden_call || error->kind == Kind::launch_failed);
  const Sanitized sanitized = run_sanitizers(lab, program, seed, hopeless ? 0 : plain.small_cases);
  result.checks.insert(result.checks.end(), sanitized.checks.begin(), sanitized.checks.end());
  Findings findings = merge(sanitized.findings, plain.findings);
  blame_uninitialized_reads(findings);
  result.add(findings);
}

Evaluation build_and_examine(const Lab& lab, const Source& source, const Machine& machine, const Examiner& examiner) {
  Evaluation evaluation{blank_result(lab, machine), {}};
  Result& result = evaluation.result;
  result.file = source.name;
  result.sha256 = sha256_of(source);
  const std::string obstacle = obstacle_to(lab, machine);
  try {
    // Without a GPU, nvcc can still find errors. Another kind of CPU may not even compile the lab.
    const bool can_build = lab.cuda ? !machine.architecture.empty() : obstacle.empty();
    const Build built = can_build ? build(lab, source, machine) : Build{};
    if (can_build) result.checks.push_back(Check::of("build", built.errors));
    result.add(built.errors);
    if (!built.errors.empty()) return evaluation;
    if (!obstacle.empty()) {
      result.leave_undecided(Verdict::not_run, obstacle);
      return evaluation;
    }
    examiner(*built.program, result);
    if (result.verdict == Verdict::accepted) result.add(built.missing_techniques);
    if (result.verdict == Verdict::accepted) evaluation.program = built.program;
  } catch (const std::runtime_error& error) {
    result.leave_undecided(Verdict::grader_error, error.what());
  }
  return evaluation;
}

}  // namespace

Evaluation evaluate(const Lab& lab, const Source& source, const Machine& machine, const Seed& seed) {
  return build_and_examine(lab, source, machine,
                           [&](const Program& program, Result& result) { examine(lab, program, seed, result); });
}

Result evaluate_on(const Lab& lab, const Source& source, const Machine& machine, const FileCase& input,
                   std::optional<Bytes>& output) {
  const auto examiner = [&](const Program& program, Result& result) {
    Runner runner(lab, program);
    const Trial trial = run_trial(runner, lab, input.name, input.contents, ranked_case_seconds);
    result.add(trial.faults);
    if (trial.wrong) result.add({*trial.wrong});
    result.checks.push_back(Check::of("input", result.findings));
    result.printed = runner.close();
    if (trial.ended) return;
    const std::span<const std::byte> bytes = runner.arena().buffer(input.contents.call().output_index());
    output.emplace(bytes.begin(), bytes.end());
  };
  return build_and_examine(lab, source, machine, examiner).result;
}

Result blank_result(const Lab& lab, const Machine& machine) {
  Result result;
  result.lab = lab.name;
  result.device = lab.cuda ? Device::gpu : Device::cpu;
  result.device_name = lab.cuda ? machine.gpu.value_or(Gpu{}).name : machine.cpu;
  return result;
}

}  // namespace warplab
