#include "grader/check/program_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "grader/base/background.h"
#include "grader/base/turnstile.h"
#include "grader/check/sanitizers.h"
#include "grader/compile/emulated/build.h"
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

std::vector<Check> checks_of_ranked(const CaseReport& ranked, Depth depth) {
  const std::string name = "values at the ranked size";
  const auto [compared, elements] = ranked.ranked;
  if (has_error(ranked.findings)) return {Check::of(name, ranked.findings)};
  if (ranked.ranked.whole() && depth == Depth::thorough) {
    return {Check::of(name, ranked.findings),
            {"races between blocks at the ranked size", Check::Status::skipped, "its blocks ran on all cores"}};
  }
  if (ranked.ranked.whole()) return {Check::of(name, ranked.findings)};
  const char* const remedy = "check --thorough runs them all";
  if (compared == 0) {
    return {Check::of("launches at the ranked size", ranked.findings),
            {name, Check::Status::skipped, fmt::format("only some blocks ran there; {}", remedy)}};
  }
  return {
      Check::of("a sample of the " + name, ranked.findings),
      {"the other " + name, Check::Status::skipped,
       fmt::format("only some blocks ran there, and {} of {} elements were compared; {}", compared, elements, remedy)}};
}

// The optimiser takes a variable that is never set for whatever suits it: a sum becomes NaN, or its store is dropped.
// So a wrong output that nothing explains is looked at again, in code that still has every read.
Findings unset_variables_behind(const CaseReport& failed, const Lab& lab, const Program& program, const Seed& seed,
                                const Plan& plan) try {
  const auto is_unset = [](const Finding& finding) { return finding.kind == Kind::uninitialized_read; };
  const Finding* const error = first_error(failed.findings);
  if (error == nullptr || (error->kind != Kind::wrong_value && error->kind != Kind::unwritten_output) ||
      std::any_of(failed.findings.begin(), failed.findings.end(), is_unset))
    return {};
  const std::optional<Program> unoptimised = with_unoptimised_ptx(lab, program);
  if (!unoptimised) return {};
  Runner runner(lab, *unoptimised);
  Findings findings = run_cases(runner, lab, seed,
                                {.small_cases = failed.small_cases,
                                 .repeated_cases = 0,
                                 .middle = false,
                                 .ranked = false,
                                 .patience = plan.patience,
                                 .diagnose = false})
                          .findings;
  runner.close();
  settle_warnings(findings);
  std::erase_if(findings,
                [&](const Finding& finding) { return !is_unset(finding) || finding.severity != Severity::error; });
  return findings;
} catch (const CannotRun&) {
  return {};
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
  if (rejected) plan = {.small_cases = emulated->small_cases, .middle = false, .ranked = false, .diagnose = false};
  if (rejected && has_any(emulated->findings, {Kind::divergent_barrier})) {
    return {{}, {{"cases", Check::Status::skipped, "a divergent barrier can hang a GPU"}}, "", 0};
  }
  static Turnstile gpu(most_checks_on_gpu);
  std::unique_lock turn(gpu, std::defer_lock);
  if (lab.cuda()) turn.lock();
  const std::optional<Lease> lease = lease_for_check(lab, program);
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

CheckReport check_emulated(const Lab& lab, const Program& program, const Seed& seed, const Plan& plan,
                           Company company) {
  std::packaged_task<CaseReport(StopToken)> run_ranked([&](StopToken stop) {
    Runner runner(lab, program, {.stop = stop});
    return run_cases(runner, lab, seed,
                     {.small_cases = 0, .middle = false, .patience = plan.patience, .depth = plan.depth});
  });
  std::future<CaseReport> ranked = run_ranked.get_future();
  std::optional<Background> beside;
  Runner runner(lab, program);
  // A GPU's machine emulates only the small cases, so only those may decide this.
  bool shared_memory_read = false;
  Plan smaller = plan;
  smaller.ranked = false;
  smaller.after_small_cases = [&](std::size_t /*count*/) {
    shared_memory_read = runner.shared_memory_read();
    if (plan.ranked && company == Company::alone) beside.emplace(program.testbed().stop, std::ref(run_ranked));
  };
  const CaseReport first = run_cases(runner, lab, seed, smaller);
  CheckReport report{first.findings, {Check::of("emulator", first.findings)}, runner.close(), first.small_cases};
  const Findings unset = unset_variables_behind(first, lab, program, seed, plan);
  if (!unset.empty()) {
    std::erase_if(report.findings, [](const Finding& finding) { return finding.kind == Kind::unwritten_output; });
    report.findings.insert(report.findings.begin(), unset.begin(), unset.end());
  }
  if (plan.ranked && !has_error(report.findings)) {
    if (!beside) run_ranked(program.testbed().stop);
    const CaseReport last = ranked.get();
    add_new(report.findings, last.findings);
    for (const Check& check : checks_of_ranked(last, plan.depth)) report.checks.push_back(check);
  }
  if (lab.has_rule("shared_memory") && !shared_memory_read && !has_error(report.findings)) {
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
