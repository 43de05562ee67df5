#include "grader/check/sanitizers.h"

#include <algorithm>
#include <future>
#include <numeric>

#include "common/text.h"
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

// The first is for CPU labs, and the others are compute-sanitizer's tools.
enum class Sanitizer { asan_and_ubsan, memcheck, racecheck, synccheck, initcheck };

std::string sanitizer_name(Sanitizer tool) {
  constexpr std::array names{"asan+ubsan", "memcheck", "racecheck", "synccheck", "initcheck"};
  return names.at(static_cast<std::size_t>(tool));
}

std::vector<Sanitizer> sanitizers_for(const Lab& lab, Emulator emulator) {
  if (!lab.cuda()) return {Sanitizer::asan_and_ubsan};
  if (emulator == Emulator::has_run) return {Sanitizer::memcheck, Sanitizer::synccheck, Sanitizer::initcheck};
  return {Sanitizer::memcheck, Sanitizer::racecheck, Sanitizer::synccheck, Sanitizer::initcheck};
}

// The file does not get through its cases under the tool, which has found nothing.
struct Overrun {
  std::string how;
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

struct Pass {
  Findings reported;  // by the tool
  CaseReport cases_run;
};

Pass run_once(const Lab& lab, const Program& program, const Seed& seed, Sanitizer tool, std::size_t cases) {
  const BuildFolder& build_folder = *program.build_folder;
  const Launch launch = launch_for(lab, program, tool);
  for (const std::string& name : launch.reports) write_file(build_folder.path(name), "");
  Runner runner(lab, program, launch);
  const CaseReport cases_run = run_cases(runner, lab, seed,
                                         {.small_cases = cases,
                                          .repeated_cases = 0,
                                          .middle = false,
                                          .ranked = false,
                                          .patience = tool == Sanitizer::racecheck ? racecheck_patience : patience,
                                          .diagnose = false});
  runner.close();
  const std::string log = take_report(build_folder.path(launch.reports.front()));
  if (!lab.cuda()) return {read_cpu_sanitizer_log(log, program.source()), cases_run};
  const std::string map = take_report(build_folder.path(launch.reports.back()));
  const std::string& reported = program.forwarded ? runner.gpu_log() : log;
  const Findings findings = read_gpu_sanitizer_log(reported, program.source(), map);
  if (findings.empty() && cases_run.findings.empty() && !contains(reported, " SUMMARY: "))
    throw GraderError(sanitizer_name(tool) + " did not finish its report");
  return {findings, cases_run};
}

// Throws Overrun, and GraderError when the tool could not do its work.
Findings run_tool(const Lab& lab, const Program& program, const Seed& seed, Sanitizer tool, std::size_t cases) {
  const Pass whole = run_once(lab, program, seed, tool, cases);
  if (!has_error(whole.reported)) {
    const Finding* const error = first_error(whole.cases_run.findings);
    if (error != nullptr && error->kind == Kind::timeout) throw Overrun{"is too slow"};
    if (error != nullptr && error->kind == Kind::out_of_memory) throw Overrun{"needs too much memory"};
    Findings findings = whole.reported;
    // A race that the tool does not see may still spoil the answer at the tool's slower pace.
    if (error != nullptr && error->kind == Kind::wrong_value) findings.push_back(*error);
    if (error != nullptr && !has_error(findings)) throw Overrun{"fails"};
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

Sanitized run_built(const Lab& lab, const Program& program, const Seed& seed, Sanitizer tool,
                    const SanitizerPlan& plan) try {
  const Findings found = run_tool(lab, program, seed, tool, plan.cases);
  return {found, {Check::of(sanitizer_name(tool), found)}};
} catch (const Overrun& overrun) {
  Sanitized sanitized = skipped(tool, "the file " + overrun.how + " under it", true);
  if (plan.emulator == Emulator::has_not_run)
    sanitized.unchecked = Unchecked{"it " + overrun.how + " under " + sanitizer_name(tool)};
  return sanitized;
}

Sanitized run_sanitizer(const Lab& lab, const Program& program, const Seed& seed, Sanitizer tool,
                        const SanitizerPlan& plan) {
  if (lab.cuda()) {
    const std::optional<std::string>& obstacle = program.testbed().compute_sanitizer().obstacle;
    return obstacle ? skipped(tool, *obstacle) : run_built(lab, program, seed, tool, plan);
  }
  std::optional<std::variant<SanitizedProgram, Finding>> built;
  try {
    built = build_sanitized(lab, program, SanitizedFor::checking);
  } catch (const NoSanitizerLibraries& lack) {
    return skipped(tool, lack.what());
  }
  if (const Finding* const refusal = std::get_if<Finding>(&*built)) {
    const Finding remark{Kind::unsupported, refusal->message,
                         "give each intrinsic or asm statement a literal or constexpr immediate.", refusal->places,
                         Severity::warning};
    return {{},
            skipped(tool, "the file does not build with it").checks,
            Unchecked{"it does not build with AddressSanitizer", {remark}}};
  }
  const auto& [checked, has_ubsan] = std::get<SanitizedProgram>(*built);
  Sanitized sanitized = run_built(lab, checked, seed, tool, plan);
  if (has_ubsan) return sanitized;
  sanitized.checks.front().name = "asan";
  sanitized.checks.push_back({"ubsan", Check::Status::skipped, "the file does not build with it"});
  return sanitized;
}

}  // namespace

Sanitized run_sanitizers(const Lab& lab, const Program& program, const Seed& seed, const SanitizerPlan& plan) {
  const std::vector<Sanitizer> tools = sanitizers_for(lab, plan.emulator);
  const bool at_once = plan.company == Company::alone && plan.cases > 0;
  std::vector<std::future<Sanitized>> runs;
  runs.reserve(tools.size());
  for (const Sanitizer tool : tools) {
    runs.push_back(std::async(at_once ? std::launch::async : std::launch::deferred,
                              [&, tool] { return run_sanitizer(lab, program, seed, tool, plan); }));
  }
  Sanitized all;
  for (std::size_t index = 0; index < tools.size(); ++index) {
    // A race is a likely cause of a wrong value, so that alone does not stop racecheck.
    const auto stops = [&](const Finding& finding) {
      return finding.severity == Severity::error &&
             (finding.kind != Kind::wrong_value || tools[index] != Sanitizer::racecheck);
    };
    const bool failed = plan.cases == 0 || std::any_of(all.findings.begin(), all.findings.end(), stops);
    const Sanitized one = failed ? skipped(tools[index], "an earlier check failed") : runs[index].get();
    add_new(all.findings, one.findings);
    all.checks.insert(all.checks.end(), one.checks.begin(), one.checks.end());
    if (one.unchecked) all.unchecked = one.unchecked;
  }
  return all;
}

void start_sanitizers_ahead(const Lab& lab, const Testbed& testbed, Emulator emulator) {
  const std::optional<fs::path> program = find_compute_sanitizer(testbed.installation);
  if (!program) return;
  for (const Sanitizer tool : sanitizers_for(lab, emulator))
    testbed.gpu_pool->start_ahead(testbed, compute_sanitizer_line(*program, tool, GpuProcess::log_name));
}

}  // namespace warplab
