// check, watch, run, and the judge of a lab's own program.
#include <fmt/format.h>

#include <thread>

#include "common/text.h"
#include "grader/base/outputs.h"
#include "grader/base/stop_token.h"
#include "grader/check/cases.h"
#include "grader/check/debug.h"
#include "grader/compile/read_source.h"
#include "grader/machine/probe.h"
#include "grader/report/json.h"
#include "grader/report/terminal.h"
#include "grader/student/assignment.h"
#include "grader/student/commands.h"
#include "grader/timing/side_by_side.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

Result check_and_show(const Assignment& assignment, const Testbed& testbed, const Seed& seed, bool json,
                      const Console& console, Depth depth = Depth::usual) {
  Result result = evaluate(assignment.lab, assignment.source, testbed, seed, Company::alone, depth).result;
  const std::string picture = leave_traces(assignment, result);
  console.print(json ? check_json(result) : result_text(result, {}, console.colour) + picture);
  return result;
}

void debug(const Assignment& assignment, const Testbed& testbed, const Finding& finding, const Console& console) try {
  const Lab& lab = assignment.lab;
  const Program program = build_for_debugging(lab, assignment.source, testbed);
  const std::string thread = describe_faulty_thread(lab, program, Seed(), finding);
  if (!thread.empty()) return console.print(printable("\n" + thread));
  if (find_program("gdb")) return open_gdb(lab, program, Seed(), finding);
  console.print("No thread of a kernel shows the fault. To look at the host code, install gdb: sudo apt install gdb\n");
} catch (const CannotRun& obstacle) {
  console.print(printable(fmt::format("It cannot be debugged, because {}\n", obstacle.what())));
}

// Editors save in many ways, some of which leave the file absent or half written. So it is read until it holds still.
Source next_save(const Assignment& assignment, const Invocation& invocation) {
  const std::string checked = sha256_of(assignment.source);
  for (std::string seen = checked, complaint;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    invocation.stop.throw_if_stopped();
    try {
      Source source = read_source(assignment.lab, assignment.file, assignment.file);
      const std::string now = sha256_of(source);
      if (std::exchange(seen, now) == now && now != checked) return source;
    } catch (const InputError& error) {
      if (std::exchange(seen, error.what()) == error.what() && std::exchange(complaint, seen) != seen)
        invocation.console.print_error(seen);
    }
  }
}

}  // namespace

ExitCode check_command(const CheckOptions& options, const Invocation& invocation) {
  const Assignment assignment = open_assignment(invocation.installation, options);
  const Lab& lab = assignment.lab;
  if (options.debug && !lab.cuda() && !find_program("gdb")) throw InputError("--debug needs gdb: sudo apt install gdb");
  if (options.no_emulator && options.device == DeviceChoice::emulated)
    throw InputError("--device emulated and --no-emulator exclude each other");
  Testbed testbed = testbed_for(invocation, lab, options);
  if (options.no_emulator) testbed.use_emulator = false;
  const Result result = check_and_show(assignment, testbed, Seed(), options.json, invocation.console,
                                       options.thorough ? Depth::thorough : Depth::usual);
  const Finding* const error = first_error(result.findings);
  if (options.debug && error != nullptr && !error->case_name.empty()) {
    debug(assignment, testbed, *error, invocation.console);
  } else if (options.debug) {
    invocation.console.print("No case has failed, so there is nothing to debug.\n");
  }
  return exit_code(result);
}

ExitCode watch_command(const FileOptions& options, const Invocation& invocation) {
  Assignment assignment = open_assignment(invocation.installation, options);
  const Testbed testbed = testbed_for(invocation, assignment.lab, options);
  const Seed seed;
  while (true) {
    if (invocation.console.colour) invocation.console.print("\033[H\033[2J");
    invocation.console.progress("checking " + assignment.source.name);
    check_and_show(assignment, testbed, seed, false, invocation.console);
    invocation.console.print(printable("\nWatching " + assignment.source.name + "; Ctrl-C stops.\n"));
    assignment.source = next_save(assignment, invocation);
  }
}

ExitCode run_command(const RunOptions& options, const Invocation& invocation) {
  const Assignment assignment = open_assignment(invocation.installation, options);
  const auto& [lab, file, source] = assignment;
  if (lab.problem->read_file == nullptr)
    throw InputError(lab.name + " has no input file to run on; use check or bench");
  const FileCase input = lab.problem->read_file(lab.settings.parameters, {options.input, options.filter, options.size});
  require_output_path(options.output, {options.input, file, options.filter.value_or(""), options.course.value_or("")});
  std::optional<Bytes> output;
  const Result result = evaluate_on(lab, source, testbed_for(invocation, lab, options), input, output);
  if (output) write_output(options.output, input.encode(*output));
  invocation.console.print(options.json ? check_json(result) : result_text(result, {}, invocation.console.colour));
  if (output && !options.json)
    invocation.console.print(printable(fmt::format("Wrote {} from {}\n", options.output, input.name)));
  return exit_code(result);
}

ExitCode judge_parent_command(const FileOptions& options, const Invocation& invocation) {
  const auto [lab, file, source] = open_assignment(invocation.installation, options);
  Testbed testbed = invocation.testbed(probe_for(lab));
  testbed.use_emulator = false;
  Result result = blank_result(lab, testbed);
  result.file = source.name;
  const Program parent{std::make_shared<const BuildFolder>(lab, source, testbed),
                       fs::read_symlink(fmt::format("/proc/{}/exe", getppid()))};
  Runner runner(lab, parent, Channel{Descriptor(socket_descriptor), Descriptor(), Descriptor(arena_descriptor)});
  try {
    result.add(run_cases(runner, lab, Seed()).findings);
  } catch (const GraderError& error) {
    result.leave_undecided(Verdict::not_run, error.what());
  }
  result.checks = {Check::of("cases", result.findings),
                   {"rules and sanitizers", Check::Status::skipped, "warplab check runs them"}};
  if (!is_decided(result.verdict)) result.checks.clear();
  invocation.console.print(result_text(result));
  return exit_code(result);
}

}  // namespace warplab
