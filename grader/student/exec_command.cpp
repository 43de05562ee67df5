#include <future>

#include "grader/check/whole_run.h"
#include "grader/config/course_rules.h"
#include "grader/report/terminal.h"
#include "grader/student/commands.h"

namespace warplab {
namespace {

// For the rehearsal before a run on the GPU.
struct EmulatedTwin {
  std::optional<WholeProgram> program{};
  std::string why_none{};
};

EmulatedTwin build_twin(const ProgramFiles& files, const Testbed& testbed, DeviceChoice choice) try {
  if (choice == DeviceChoice::gpu) return {.why_none = "--device gpu leaves it out"};
  WholeProgram program = build_whole_program(files, testbed, Device::emulated);
  if (!program.errors.empty()) return {.why_none = program.errors.front().message};
  return {.program = std::move(program)};
} catch (const CannotRun& lack) {
  return {.why_none = lack.what()};
} catch (const GraderError& error) {
  return {.why_none = error.what()};
}

// So that a run without findings is not taken for more than it is.
std::string what_was_checked(const WholeRun& run, const EmulatedTwin& twin) {
  const std::string gpu = run.without_memcheck ? "it ran on the GPU without memcheck, since " + *run.without_memcheck
                                               : "it ran on the GPU under memcheck";
  const std::string emulator = "; the emulator, which looks for races, ";
  if (!twin.program) return gpu + emulator + "did not run: " + twin.why_none;
  if (!run.emulator_stopped) return gpu + emulator + "ran it too";
  return gpu + emulator + "stopped " + *run.emulator_stopped +
         ". With --device emulated it runs by itself, with no limits";
}

}  // namespace

ExitCode exec_command(const ExecOptions& options, const Invocation& invocation) {
  const Console& console = invocation.console;
  const auto show = [&](const Finding& finding) {
    console.print_aside(finding_text(finding, options.files.front(), console.colour_aside));
  };
  const ProgramFiles files{options.files, options.include_folders, options.definitions,
                           load_course_rules(invocation.installation, options.course).architecture, Unoptimised::too};
  const Testbed testbed =
      invocation.testbed(options.device == DeviceChoice::emulated ? Probe::cpu_only : Probe::cpu_and_gpu);
  const std::optional<Obstacle>& obstacle = testbed.machine.gpu_obstacle;
  if (options.device == DeviceChoice::gpu && obstacle) throw GraderError("no GPU can be used: " + obstacle->why);
  try {
    std::future<EmulatedTwin> building;
    if (!obstacle)
      building = std::async(std::launch::async, [&] { return build_twin(files, testbed, options.device); });
    const WholeProgram program = build_whole_program(files, testbed, obstacle ? Device::emulated : Device::gpu);
    for (const Finding& error : program.errors) show(error);
    if (!program.errors.empty()) return exit_rejected;
    if (program.caveat) console.print_error(*program.caveat);
    const WholeLaunch launch{.arguments = options.arguments, .on_finding = show};
    const EmulatedTwin twin = obstacle ? EmulatedTwin{} : building.get();
    const WholeRun run = obstacle ? run_in_emulator(program, launch) : run_on_gpu(program, twin.program, launch);
    if (has_error(run.findings)) return exit_rejected;
    if (!obstacle) console.print_error(what_was_checked(run, twin));
    return static_cast<ExitCode>(run.exit_code);
  } catch (const CannotRun& lack) {
    Finding finding = lack.finding;
    finding.severity = Severity::error;
    show(finding);
    return exit_no_verdict;
  }
}

}  // namespace warplab
