#include "grader/check/sanitizers.h"

#include <numeric>

#include "common/text.h"
#include "grader/base/turnstile.h"
#include "grader/check/cases.h"
#include "grader/check/sanitizer_logs.h"
#include "grader/compile/build.h"
#include "grader/machine/compute_sanitizer.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr double patience = 4;

// Under racecheck a plain tiled product takes 2 s on the GPU for one case, and files that share a GPU take turns on it.
constexpr double racecheck_patience = 12;
constexpr int most_racechecks = 16;

// The first is for CPU labs, and the others are compute-sanitizer's tools.
enum class Sanitizer { asan_and_ubsan, memcheck, racecheck, synccheck, initcheck };

std::string sanitizer_name(Sanitizer tool) {
  constexpr std::array names{"asan+ubsan", "memcheck", "racecheck", "synccheck", "initcheck"};
  return names.at(static_cast<std::size_t>(tool));
}

std::vector<Sanitizer> sanitizers_for(const Lab& lab) {
  if (!lab.cuda()) return {Sanitizer::asan_and_ubsan};
  return {Sanitizer::memcheck, Sanitizer::racecheck, Sanitizer::synccheck, Sanitizer::initcheck};
}

struct Overrun : GraderError {
  Overrun() : GraderError("the file is too slow under it") {}
};

Launch launch_for(const Lab& lab, const Testbed& testbed, Sanitizer tool) {
  if (tool == Sanitizer::asan_and_ubsan) {
    const std::string log = std::string("log_path=") + sanitizer_log;
    return {.transport = Transport::exact,
            .environment = {{"ASAN_OPTIONS",
                             log + ":detect_leaks=0:redzone=2048:alloc_dealloc_mismatch=0:max_allocation_size_mb=" +
                                 std::to_string(lab.settings.limits.memory_mib)},
                            {"UBSAN_OPTIONS", log + ":print_stacktrace=1"}},
            .address_sanitizer = true};
  }
  return {.transport = Transport::exact,
          .tool = {testbed.compute_sanitizer().program, "--tool", sanitizer_name(tool), "--log-file", sanitizer_log,
                   "--print-limit", "20", "--report-api-errors", "no"},
          .environment = {{"WARPLAB_SANITIZED", "1"}}};
}

std::string take_file(const fs::path& file) {
  std::string text = is_regular_file(file) && file_size(file) < 16 * mebibyte ? read_file(file) : "";
  remove_all(file);
  return text;
}

struct Pass {
  Findings reported;  // by the tool
  CaseReport cases_run;
};

Pass run_once(const Lab& lab, const Program& program, const Seed& seed, Sanitizer tool, std::size_t cases) {
  const BuildFolder& build_folder = *program.build_folder;
  for (const char* const name : {sanitizer_log, memory_map}) write_file(build_folder.path(name), "");
  static Turnstile racechecks(most_racechecks);
  std::unique_lock turn(racechecks, std::defer_lock);
  if (tool == Sanitizer::racecheck) turn.lock();
  Runner runner(lab, program, launch_for(lab, program.testbed(), tool));
  const CaseReport cases_run = run_cases(runner, lab, seed,
                                         {.small_cases = cases,
                                          .repeated_cases = 0,
                                          .ranked = false,
                                          .patience = turn.owns_lock() ? racecheck_patience : patience,
                                          .diagnose = false});
  runner.close();
  const std::string log = take_file(build_folder.path(sanitizer_log));
  const std::string map = take_file(build_folder.path(memory_map));
  return {
      lab.cuda() ? read_gpu_sanitizer_log(log, program.source(), map) : read_cpu_sanitizer_log(log, program.source()),
      cases_run};
}

// Throws GraderError when the tool could not do its work.
Findings run_tool(const Lab& lab, const Program& program, const Seed& seed, Sanitizer tool, std::size_t cases) {
  const Pass whole = run_once(lab, program, seed, tool, cases);
  if (!has_error(whole.reported)) {
    const Finding* const error = first_error(whole.cases_run.findings);
    if (error != nullptr && error->kind == Kind::timeout) throw Overrun();
    if (error != nullptr && error->kind == Kind::out_of_memory)
      throw GraderError("the file needs too much memory under it");
    Findings findings = whole.reported;
    // A race that the tool does not see may still spoil the answer at the tool's slower pace.
    if (error != nullptr && error->kind == Kind::wrong_value) findings.push_back(*error);
    return findings;
  }
  // A log does not say which case a report belongs to, so search for the shortest run that gives one.
  Findings findings = whole.reported;
  std::size_t passing = 0;
  std::size_t failing = whole.cases_run.small_cases;
  while (passing + 1 < failing) {
    const std::size_t middle = std::min(2 * passing + 1, std::midpoint(passing, failing));  // most fail early
    const Findings reported = run_once(lab, program, seed, tool, middle).reported;
    (has_error(reported) ? failing : passing) = middle;
    if (has_error(reported)) findings = reported;
  }
  const std::string name = lab.problem->small_cases(lab.settings.parameters, 0).at(failing - 1).name;
  for (Finding& finding : findings) finding.case_name = finding.severity == Severity::error ? name : "";
  return findings;
}

}  // namespace

Sanitized run_sanitizers(const Lab& lab, const Program& program, const Seed& seed, std::size_t cases) {
  const Testbed& testbed = program.testbed();
  Sanitized sanitized;
  for (const Sanitizer tool : sanitizers_for(lab)) {
    try {
      if (cases == 0 || has_error(sanitized.findings)) throw GraderError("an earlier check failed");
      if (lab.cuda() && testbed.compute_sanitizer().obstacle) throw GraderError(*testbed.compute_sanitizer().obstacle);
      const auto built =
          lab.cuda() ? SanitizedProgram{program, true} : build_sanitized(lab, program, SanitizedFor::checking);
      if (const Finding* const refusal = std::get_if<Finding>(&built)) {
        sanitized.refusal = *refusal;
        throw GraderError("the file does not build with it");
      }
      const auto& [checked, has_ubsan] = std::get<SanitizedProgram>(built);
      const Findings found = run_tool(lab, checked, seed, tool, cases);
      add_new(sanitized.findings, found);
      sanitized.checks.push_back(Check::of(has_ubsan ? sanitizer_name(tool) : "asan", found));
      if (!has_ubsan) sanitized.checks.push_back({"ubsan", Check::Status::skipped, "the file does not build with it"});
    } catch (const Overrun& overrun) {
      sanitized.checks.push_back({sanitizer_name(tool), Check::Status::skipped, overrun.what(), true});
    } catch (const ToolStopped&) {
      throw;
    } catch (const GraderError& error) {
      sanitized.checks.push_back({sanitizer_name(tool), Check::Status::skipped, error.what()});
    }
  }
  return sanitized;
}

}  // namespace warplab
