#include "grader/check/whole_run.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>

#include "common/text.h"
#include "grader/check/emulated_run.h"
#include "grader/check/rehearsal.h"
#include "grader/check/sanitizer_logs.h"

namespace warplab {
namespace {

Command whole_command(const WholeProgram& program, const WholeLaunch& launch, std::vector<std::string> tool) {
  Command command{.arguments = std::move(tool),
                  .environment = launch.environment,
                  .file_limit = SIZE_MAX,
                  .interactive = launch.streams == Streams::passed_through};
  command.arguments.push_back(program.executable);
  command.arguments.insert(command.arguments.end(), launch.arguments.begin(), launch.arguments.end());
  return command;
}

void add_findings(const Findings& findings, const WholeLaunch& launch, WholeRun& run) {
  const std::size_t known = run.findings.size();
  add_new(run.findings, findings);
  for (std::size_t index = known; index < run.findings.size(); ++index) launch.on_finding(run.findings[index]);
}

// Those of the unoptimised code count only where the optimised code has shown none, since they may be the same reads
// under other lines.
void add_unset_variables(const Findings& unset, const WholeLaunch& launch, WholeRun& run) {
  const auto is_unset = [](const Finding& finding) { return finding.kind == Kind::uninitialized_read; };
  if (std::none_of(run.findings.begin(), run.findings.end(), is_unset)) add_findings(unset, launch, run);
}

// `causes` are what may explain a signal.
void await_end(Process& process, const Findings& causes, const WholeLaunch& launch, WholeRun& run) {
  const int status = process.wait_for_exit(Deadline::max()).value();
  run.exit_code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  run.printed = to_utf8(process.output());
  if (!WIFSIGNALED(status) || WTERMSIG(status) == SIGPIPE) return;
  if (WTERMSIG(status) != SIGKILL) add_findings(causes, launch, run);
  if (has_error(run.findings)) return;
  if (WTERMSIG(status) == SIGKILL) throw GraderError("the program was killed, as happens when memory runs out");
  add_findings({{Kind::crash, fmt::format("the program was ended: {}", strsignal(WTERMSIG(status)))}}, launch, run);
}

// The run that the user sees can be under only one of compute-sanitizer's tools.
void run_under_memcheck(const WholeProgram& program, const Findings& doubtful, const WholeLaunch& launch,
                        WholeRun& run) {
  const Testbed& testbed = program.build_folder->testbed();
  const ComputeSanitizer& sanitizer = testbed.compute_sanitizer();
  const std::filesystem::path log = program.build_folder->path("memcheck.log");
  std::vector<std::string> tool{sanitizer.program, "--tool", "memcheck", "--log-file", log, "--print-limit", "20"};
  if (sanitizer.obstacle) tool.clear();
  run.without_memcheck = sanitizer.obstacle;
  Process process(whole_command(program, launch, tool), testbed.stop);
  process.wait_for_exit(Deadline::max());
  if (exists(log)) add_findings(read_gpu_sanitizer_log(read_file(log), program.source, ""), launch, run);
  await_end(process, doubtful, launch, run);
}

}  // namespace

WholeRun run_in_emulator(const WholeProgram& program, const WholeLaunch& launch) {
  const Findings unset = unset_variables_in(program, launch.arguments);
  EmulatedRun emulated(program, whole_command(program, launch, {}));
  WholeRun run;
  while (const std::optional<Finding> finding = emulated.next_finding(Deadline::max())) {
    // What it has found until then is a finding all the same.
    if (finding->kind == Kind::unsupported && !has_error(run.findings)) throw CannotRun(*finding);
    add_findings({*finding}, launch, run);
  }
  await_end(emulated.process(), {}, launch, run);
  add_unset_variables(unset, launch, run);
  return run;
}

WholeRun run_on_gpu(const WholeProgram& program, const std::optional<WholeProgram>& emulated,
                    const WholeLaunch& launch) {
  WholeRun run;
  Rehearsal rehearsal;
  if (emulated) {
    rehearsal = rehearse(*emulated, launch.arguments);
    add_findings(rehearsal.findings, launch, run);
    add_unset_variables(unset_variables_in(*emulated, launch.arguments), launch, run);
  }
  run_under_memcheck(program, rehearsal.doubtful, launch, run);
  run.emulator_stopped = rehearsal.cut_short;
  // The program may have turned the emulated card down.
  if (rehearsal.exit_code.value_or(0) != 0 && rehearsal.exit_code != run.exit_code)
    run.emulator_stopped = fmt::format("where the program exited with {}", *rehearsal.exit_code);
  return run;
}

}  // namespace warplab
