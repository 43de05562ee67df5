// explain, for a program with its own main.
#include <fmt/format.h>

#include "common/text.h"
#include "grader/check/whole_run.h"
#include "grader/config/course_rules.h"
#include "grader/report/json.h"
#include "grader/report/profile_text.h"
#include "grader/report/terminal.h"
#include "grader/student/advice.h"
#include "grader/student/assignment.h"
#include "grader/student/counters_report.h"

namespace warplab {
namespace {

// Adds its findings to the result, and has a profile only if none of them is an error. Throws CannotRun.
std::optional<KernelProfile> profile_program(Result& result, const ExplainOptions& options, const Testbed& testbed) {
  const Installation& installation = testbed.installation;
  const ProgramFiles files{{result.file}, {}, {}, load_course_rules(installation, options.course).architecture};
  const WholeProgram program = build_whole_program(files, testbed, Device::emulated);
  result.add_build_errors(program.errors);
  if (!program.errors.empty()) return std::nullopt;
  const std::filesystem::path counters = program.build_folder->path(counters_report);
  const WholeRun run = run_in_emulator(
      program,
      {.arguments = options.arguments, .environment = {{"WARPLAB_COUNTERS", counters}}, .streams = Streams::captured});
  result.add(run.findings);
  result.printed = run.printed;
  if (has_error(run.findings)) return std::nullopt;
  const std::string report = exists(counters) ? read_file(counters) : "";
  KernelProfile profile =
      read_counters(report, [&](std::string_view location) { return program.source.place(location); });
  profile.cases = result.file + (run.exit_code == 0 ? "" : fmt::format(", which exits with {}", run.exit_code));
  if (!options.ptx) profile.code.clear();
  add_resources(profile, report, *program.build_folder, program.ptx.at(0));
  return profile;
}

}  // namespace

ExitCode explain_program(const ExplainOptions& options, const Invocation& invocation) {
  if (options.file) throw InputError("explain takes a lab and a file, or one .cu file that has its own main");
  const Console& console = invocation.console;
  // The counts are the emulator's, for the PTX that this machine's GPU would get.
  const Testbed testbed =
      invocation.testbed(options.device == DeviceChoice::emulated ? Probe::cpu_only : Probe::cpu_and_gpu);
  Result result;
  result.lab = result.file = options.lab;
  result.device = Device::emulated;
  std::optional<KernelProfile> profile;
  try {
    profile = profile_program(result, options, testbed);
  } catch (const CannotRun& obstacle) {
    result.findings.push_back(obstacle.finding);
    result.leave_undecided(Verdict::not_run, obstacle.what());
  }
  if (!profile && !options.json) return refuse_wrong_file(result, "explained", console);
  result.lab.clear();
  if (!profile) {
    console.print(check_json(result));
    return exit_code(result);
  }
  const std::string advice = advice_on(*profile, false);
  console.print(options.json ? explain_json(result, *profile, advice)
                             : profile_text(*profile) + printable("\nMost worth trying: " + advice + "\n"));
  return exit_accepted;
}

}  // namespace warplab
