#include "grader/check/sanitizers.h"

#include <future>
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

std::vector<Sanitizer> sanitizers_for(const Lab& lab, Races races) {
  if (!lab.cuda()) return {Sanitizer::asan_and_ubsan};
  if (races == Races::checked_by_emulator) return {Sanitizer::memcheck, Sanitizer::synccheck, Sanitizer::initcheck};
  return {Sanitizer::memcheck, Sanitizer::racecheck, Sanitizer::synccheck, Sanitizer::initcheck};
}

struct Overrun : GraderError {
  Overrun() : GraderError("the file is too slow under it") {}
};

Tool compute_sanitizer_line(const fs::path& program, Sanitizer tool, const std::string& log) {
  return {program,         "--tool", sanitizer_name(tool),  "--log-file", log,
          "--print-limit", "20",     "--report-api-errors", "no"};
}

// Its first report is the tool's log, and its last the runner's memory map. Tools may run at once, so each has its own.
Launch launch_for(const Lab& lab, const Program& program, Sanitizer tool) {
  if (tool == Sanitizer::asan_and_ubsan) {
    const std::string log = std::string("log_path=") + sanitizer_log;
    return {.transport = Transport::exact,
            .environment = {{"ASAN_OPTIONS",
                             log + ":detect_leaks=0:redzone=2048:alloc_dealloc_mismatch=0:max_allocation_size_mb=" +
                                 std::to_string(lab.settings.limits.memory_mib)},
                            {"UBSAN_OPTIONS", log + ":print_stacktrace=1"}},
            .address_sanitizer = true,
            .reports = {sanitizer_log}};
  }
  const std::string log = sanitizer_name(tool) + ".log";
  const std::string map = sanitizer_name(tool) + ".maps";
  return {.transport = Transport::exact,
          .tool = compute_sanitizer_line(program.testbed().compute_sanitizer().program, tool,
                                         program.forwarded ? GpuProcess::log_name : log),
          .environment = {{"WARPLAB_SANITIZED", program.forwarded ? "" : "1"}, {"WARPLAB_MEMORY_MAP", map}},
          .reports = {log, map}};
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
  const Launch launch = launch_for(lab, program, tool);
  for (const std::string& name : launch.reports) write_file(build_folder.path(name), "");
  static Turnstile racechecks(most_racechecks);
  std::unique_lock turn(racechecks, std::defer_lock);
  if (tool == Sanitizer::racecheck) turn.lock();
  Runner runner(lab, program, launch);
  const CaseReport cases_run = run_cases(runner, lab, seed,
                                         {.small_cases = cases,
                                          .repeated_cases = 0,
                                          .ranked = false,
                                          .patience = turn.owns_lock() ? racecheck_patience : patience,
                                          .diagnose = false});
  runner.close();
  const std::string log = take_file(build_folder.path(launch.reports.front()));
  if (!lab.cuda()) return {read_cpu_sanitizer_log(log, program.source()), cases_run};
  const std::string map = take_file(build_folder.path(launch.reports.back()));
  return {read_gpu_sanitizer_log(program.forwarded ? runner.gpu_log() : log, program.source(), map), cases_run};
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

Sanitized skipped(Sanitizer tool, const std::string& why, bool overran = false) {
  return {{}, {{sanitizer_name(tool), Check::Status::skipped, why, overran}}};
}

Sanitized run_sanitizer(const Lab& lab, const Program& program, const Seed& seed, Sanitizer tool,
                        std::size_t cases) try {
  const Testbed& testbed = program.testbed();
  if (lab.cuda() && testbed.compute_sanitizer().obstacle) return skipped(tool, *testbed.compute_sanitizer().obstacle);
  const auto built =
      lab.cuda() ? SanitizedProgram{program, true} : build_sanitized(lab, program, SanitizedFor::checking);
  if (const Finding* const refusal = std::get_if<Finding>(&built))
    return {{}, skipped(tool, "the file does not build with it").checks, *refusal};
  const auto& [checked, has_ubsan] = std::get<SanitizedProgram>(built);
  const Findings found = run_tool(lab, checked, seed, tool, cases);
  Sanitized sanitized{found, {Check::of(has_ubsan ? sanitizer_name(tool) : "asan", found)}};
  if (!has_ubsan) sanitized.checks.push_back({"ubsan", Check::Status::skipped, "the file does not build with it"});
  return sanitized;
} catch (const Overrun& overrun) {
  return skipped(tool, overrun.what(), true);
} catch (const ToolStopped&) {
  throw;
} catch (const CannotForward&) {
  throw;
} catch (const GraderError& error) {
  return skipped(tool, error.what());
}

}  // namespace

Sanitized run_sanitizers(const Lab& lab, const Program& program, const Seed& seed, const SanitizerPlan& plan) {
  const std::vector<Sanitizer> tools = sanitizers_for(lab, plan.races);
  const bool at_once = plan.company == Company::alone && plan.cases > 0;
  std::vector<std::future<Sanitized>> runs;
  runs.reserve(tools.size());
  for (const Sanitizer tool : tools) {
    runs.push_back(std::async(at_once ? std::launch::async : std::launch::deferred,
                              [&, tool] { return run_sanitizer(lab, program, seed, tool, plan.cases); }));
  }
  Sanitized all;
  for (std::size_t index = 0; index < tools.size(); ++index) {
    const bool failed = plan.cases == 0 || has_error(all.findings);
    const Sanitized one = failed ? skipped(tools[index], "an earlier check failed") : runs[index].get();
    add_new(all.findings, one.findings);
    all.checks.insert(all.checks.end(), one.checks.begin(), one.checks.end());
    if (one.refusal) all.refusal = one.refusal;
  }
  return all;
}

void start_sanitizers_ahead(const Lab& lab, const Testbed& testbed, Races races) {
  const std::optional<fs::path> program = find_compute_sanitizer(testbed.installation);
  if (!program) return;
  for (const Sanitizer tool : sanitizers_for(lab, races))
    testbed.gpu_pool->start_ahead(testbed, compute_sanitizer_line(*program, tool, GpuProcess::log_name));
}

}  // namespace warplab
