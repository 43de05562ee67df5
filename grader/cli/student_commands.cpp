// check, bench, run, and the judge of a lab's own program.
#include <fmt/core.h>

#include "common/text.h"
#include "grader/cli/commands.h"
#include "grader/cli/console.h"
#include "grader/cli/shared.h"
#include "grader/grading/contest.h"
#include "grader/intake/read_source.h"
#include "grader/judge/cases.h"
#include "grader/judge/debug.h"
#include "grader/kit/course.h"
#include "grader/kit/kit.h"
#include "grader/kit/labs.h"
#include "grader/kit/probe.h"
#include "grader/ranking/standings.h"
#include "grader/report/json.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

struct Assignment {
  Lab lab;
  Source source;
};

Assignment open_assignment(const Options& options) {
  const Lab lab = find_lab(load_course(options.course).labs, options.lab);
  const fs::path file = options.file ? fs::path(*options.file) : fs::proximate(lab.starter);
  return {lab, read_source(lab, file, file)};
}

Machine machine_for(const Lab& lab, const Options& options) {
  const bool emulated = options.device == "emulated";
  if (emulated && options.no_emulator) throw InputError("--device emulated and --no-emulator exclude each other");
  Machine machine = probe_machine(lab.cuda && !emulated);
  machine.emulator = !options.no_emulator && (options.device != "gpu" || machine.gpu_obstacle.empty());
  return machine;
}

// A students' copy may lack the reference, or have one that this machine cannot run. Then the ceiling sets the pace.
std::optional<Timing> time_beside_reference(Lab lab, Contender& contender, const Setting& setting) {
  if (exists(lab.reference) || !kit().handed_out) {
    const Contender before = contender;
    std::optional<Timing> reference = hold_contest(lab, {&contender}, setting).reference;
    if (!kit().handed_out || contender.evaluation.result.verdict != Verdict::grader_error) return reference;
    contender = before;
  }
  lab.reference = lab.ceiling;
  hold_contest(lab, {&contender}, setting);
  if (std::optional<Timing>& timing = contender.evaluation.result.timing) timing->ratio = {NAN, NAN, NAN};
  return std::nullopt;
}

}  // namespace

int check_command(const Options& options) {
  const auto [lab, source] = open_assignment(options);
  if (options.debug && !find_program("gdb")) throw InputError("--debug needs gdb: sudo apt install gdb");
  const Result result = evaluate(lab, source, machine_for(lab, options), Seed()).result;
  print(options.json ? check_json(result) : result_text(result));
  const Finding* const error = first_error(result.findings);
  if (options.debug && error != nullptr && !error->case_name.empty()) {
    debug_finding(lab, source, Seed(), *error);
  } else if (options.debug) {
    print("No case has failed, so there is nothing to debug.\n");
  }
  return exit_code(result);
}

int bench_command(const Options& options) {
  const auto [lab, source] = open_assignment(options);
  const Machine machine = machine_for(lab, options);
  const Seed seed;
  Contender contender{evaluate(lab, source, machine, seed), source};
  const auto reference = time_beside_reference(lab, contender, {machine, seed, show_progress});
  Result& result = contender.evaluation.result;
  fail_if_too_slow(result, lab.slowest_ms);
  print(options.json ? bench_json(result, reference) : result_text(result, reference));
  return exit_code(result);
}

int run_command(const Options& options) {
  const auto [lab, source] = open_assignment(options);
  if (lab.problem->read_file == nullptr)
    throw InputError(lab.name + " has no input file to run on; use check or bench");
  const FileCase input = lab.problem->read_file(lab.parameters, {options.input, options.filter, options.size});
  require_output_path(options.output, options.input);
  std::optional<Bytes> output;
  const Result result = evaluate_on(lab, source, machine_for(lab, options), input, output);
  if (output) write_file(options.output, input.encode(*output));
  print(options.json ? check_json(result) : result_text(result));
  if (output && !options.json) print(printable(fmt::format("Wrote {} from {}\n", options.output, input.name)));
  return exit_code(result);
}

int judge_parent_command(const Options& options) {
  const auto [lab, source] = open_assignment(options);
  Machine machine = probe_machine(lab.cuda);
  machine.emulator = false;
  Result result = blank_result(lab, machine);
  result.file = source.name;
  const Program parent{std::make_shared<const Workshop>(lab, source),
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
  print(result_text(result));
  return exit_code(result);
}

}  // namespace warplab
