#include "grader/check/debug.h"

#include <csignal>

#include "common/text.h"
#include "grader/check/program_checks.h"
#include "grader/compile/emulated/build.h"
#include "grader/config/installation.h"

namespace warplab {
namespace {

bool names_a_line(const Finding& finding) { return !finding.places.empty(); }

std::optional<Trap> trap_in_kernel(const Lab& lab, const Finding& finding) {
  if (names_a_line(finding)) return Trap{Trap::At::fault, finding.kind};
  // With host pointers, it is a copy that writes the output.
  if (lab.host_pointers()) return std::nullopt;
  if (finding.kind == Kind::unwritten_output) return Trap{Trap::At::entry, finding.kind};
  if (finding.kind != Kind::wrong_value) return std::nullopt;
  if (!finding.output_index) return Trap{Trap::At::entry, finding.kind};
  return Trap{Trap::At::write, finding.kind, finding.output_offset, *finding.output_index};
}

Trap trap_on_host(const Finding& finding) {
  if (finding.kind == Kind::timeout) return {Trap::At::alarm};
  const bool about_values = verdict_for(finding.kind) == Verdict::wrong_answer;
  return {names_a_line(finding) && !about_values ? Trap::At::fault : Trap::At::entry, finding.kind};
}

// The small cases come first, since the fault may depend on what an earlier call has left behind.
void run_up_to(const Finding& finding, const Trap& trap, Runner& runner, const Lab& lab, const Seed& seed) {
  run_cases(
      runner, lab, seed,
      {.patience = emulated_plan.patience,
       .depth = Depth::debugging,
       .only_large_case = finding.case_name,
       .before_call = [&](const std::string& name) { runner.set_trap(name == finding.case_name ? trap : Trap{}); }});
  runner.close();
}

}  // namespace

Program build_for_debugging(const Lab& lab, const Source& source, const Testbed& testbed) {
  const Build built =
      lab.cuda() ? build_emulated(lab, source, testbed, EmulatedFor::debugging) : build(lab, source, testbed);
  if (!built.program) throw GraderError("the file does not build for the debugger: " + built.errors.front().message);
  if (lab.cuda()) return *built.program;
  const auto sanitized = build_sanitized(lab, *built.program, SanitizedFor::debugging);
  return std::holds_alternative<Finding>(sanitized) ? *built.program : std::get<SanitizedProgram>(sanitized).program;
}

std::string describe_faulty_thread(const Lab& lab, const Program& program, const Seed& seed, const Finding& finding) {
  const std::optional<Trap> trap = program.emulated ? trap_in_kernel(lab, finding) : std::nullopt;
  if (!trap) return "";
  const std::filesystem::path report = program.build_folder->path(debugger_report);
  write_file(report, "");
  Runner runner(lab, program, {.reports = {debugger_report}});
  run_up_to(finding, *trap, runner, lab, seed);
  const Source& source = program.build_folder->source();
  return replace_all(to_utf8(read_file(report)), source.main, source.name);
}

void open_gdb(const Lab& lab, const Program& program, const Seed& seed, const Finding& finding) {
  const std::string script = program.testbed().installation.root / "assets" / "debug.gdb";
  const Launch launch{.transport = lab.cuda() ? Transport::guarded : Transport::exact,
                      .tool = {"gdb", "--quiet", "--command", script, "--args"},
                      .environment = {{"ASAN_OPTIONS", "detect_leaks=0:redzone=2048:abort_on_error=1"},
                                      {"UBSAN_OPTIONS", "halt_on_error=1:abort_on_error=1"},
                                      {"WARPLAB_DEBUGGER", "gdb"}},
                      .interactive = true};
  Runner runner(lab, program, launch);
  std::signal(SIGINT, SIG_IGN);  // Ctrl-C is now meant for gdb
  run_up_to(finding, trap_on_host(finding), runner, lab, seed);
}

}  // namespace warplab
