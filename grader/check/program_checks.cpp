#include "grader/check/program_checks.h"

#include <algorithm>
#include <future>

#include "grader/check/sanitizers.h"
#include "grader/compile/rules.h"

namespace warplab {
namespace {

Finding* find(Findings& findings, Kind kind, Severity severity) {
  const auto found = std::find_if(findings.begin(), findings.end(), [&](const Finding& finding) {
    return finding.kind == kind && finding.severity == severity;
  });
  return found == findings.end() ? nullptr : &*found;
}

bool has_any(const Findings& findings, std::initializer_list<Kind> wanted) {
  return std::any_of(findings.begin(), findings.end(), [&](const Finding& finding) {
    return finding.severity == Severity::error && std::count(wanted.begin(), wanted.end(), finding.kind) != 0;
  });
}

}  // namespace

bool overrules_gpu(const CheckReport& emulated) {
  Findings findings = emulated.findings;
  settle_warnings(findings);
  return has_any(findings,
                 {Kind::out_of_bounds, Kind::misaligned, Kind::race, Kind::divergent_barrier, Kind::uninitialized_read,
                  Kind::host_pointer, Kind::undefined_behavior, Kind::memory_leak, Kind::missing_technique});
}

CheckReport check_native(const Lab& lab, const Program& program, const Seed& seed, const CheckReport* emulated,
                         Company company) {
  Plan plan;
  const bool rejected =
      emulated != nullptr && overrules_gpu(*emulated) && !has_any(emulated->findings, {Kind::timeout});
  if (rejected) plan = {.small_cases = emulated->small_cases, .ranked = false, .diagnose = false};
  if (rejected && has_any(emulated->findings, {Kind::divergent_barrier})) {
    return {{}, {{"cases", Check::Status::skipped, "a divergent barrier can hang a GPU"}}, "", 0};
  }
  const bool emulated_whole = emulated != nullptr && (rejected || !has_error(emulated->findings));
  const auto sanitize = [&](std::size_t cases) {
    return run_sanitizers(lab, program, seed,
                          {cases, emulated_whole ? Emulator::has_run : Emulator::has_not_run, company});
  };
  std::future<Sanitized> early;
  if (company == Company::alone && !rejected)
    plan.after_small_cases = [&](std::size_t cases) { early = std::async(std::launch::async, sanitize, cases); };
  Runner runner(lab, program);
  const CaseReport plain = run_cases(runner, lab, seed, plan);
  CheckReport report{{}, {Check::of("cases", plain.findings)}, runner.close(), plain.small_cases};
  const bool hopeless =
      has_any(plain.findings, {Kind::timeout, Kind::out_of_memory, Kind::forbidden_call, Kind::launch_failed});
  const Sanitized sanitized = rejected || hopeless ? sanitize(0)
                              : early.valid()      ? early.get()
                                                   : sanitize(plain.small_cases);
  report.checks.insert(report.checks.end(), sanitized.checks.begin(), sanitized.checks.end());
  // Of two wrong values, the plain run's has the diagnosis.
  Findings sharper = sanitized.findings;
  std::erase_if(sharper,
                [&](const Finding& finding) { return finding.kind == Kind::wrong_value && has_error(plain.findings); });
  report.findings = merge(sharper, plain.findings);
  report.unchecked = sanitized.unchecked;
  return report;
}

CheckReport check_emulated(const Lab& lab, const Program& program, const Seed& seed) {
  auto ranked = std::async(std::launch::async, [&] {
    Runner runner(lab, program, Launch{Transport::drawn});
    return run_ranked_unchecked(runner, lab, seed, emulated_plan);
  });
  Runner runner(lab, program);
  const CaseReport small = run_cases(runner, lab, seed, emulated_plan);
  CheckReport report{small.findings, {}, runner.close(), small.small_cases};
  if (!has_error(report.findings)) add_new(report.findings, ranked.get());
  report.checks = {Check::of("emulator", report.findings)};
  const bool needs_shared = lab.has_rule("shared_memory");
  if (needs_shared && !runner.shared_memory_read() && !has_error(report.findings)) {
    report.findings.push_back(
        {Kind::missing_technique, "no kernel reads shared memory", rule_hint(lab, "shared_memory")});
  }
  return report;
}

Findings merge(Findings sharper, const Findings& plain) {
  const bool explained = std::any_of(sharper.begin(), sharper.end(), [](const Finding& finding) {
    return finding.severity == Severity::error && verdict_for(finding.kind) == Verdict::runtime_error;
  });
  const Findings known = sharper;
  for (const Finding& finding : plain) {
    const bool follows =
        explained && verdict_for(finding.kind) == Verdict::runtime_error && finding.kind != Kind::launch_failed;
    const bool repeats = std::any_of(known.begin(), known.end(), [&](const Finding& other) {
      return other.kind == finding.kind && (other.severity == Severity::error || finding.severity == Severity::warning);
    });
    if (!follows && !repeats) sharper.push_back(finding);
  }
  return sharper;
}

void settle_warnings(Findings& findings) {
  // Reading garbage does no harm if the result is never used.
  const bool wrong = has_any(findings, {Kind::wrong_value});
  for (Finding& finding : findings) {
    if (wrong && finding.kind == Kind::uninitialized_read) finding.severity = Severity::error;
  }
  // The judge sees that an input has changed, and the emulator where it was written.
  Finding* const changed = find(findings, Kind::input_modified, Severity::error);
  const Finding* const written = find(findings, Kind::input_modified, Severity::warning);
  if (changed != nullptr && written != nullptr) changed->places = written->places;
  // Beside an error, these are only noise, or follow from it.
  const bool failed = has_error(findings);
  std::erase_if(findings, [&](const Finding& finding) {
    return failed && finding.severity == Severity::warning && finding.kind != Kind::misaligned;
  });
}

}  // namespace warplab
