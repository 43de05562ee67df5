#include "grader/check/debug.h"

#include <csignal>

#include "grader/check/program_checks.h"
#include "grader/compile/emulated/build.h"
#include "grader/config/installation.h"

namespace warplab {
namespace {

Trap trap_for(const Lab& lab, const Finding& finding) {
  if (finding.kind == Kind::timeout) return {Trap::At::alarm};
  const bool about_values = verdict_for(finding.kind) == Verdict::wrong_answer || finding.places.empty();
  if (!about_values) return {Trap::At::fault, finding.kind};
  const bool has_writer = finding.kind == Kind::wrong_value && !lab.host_pointers();
  return {has_writer ? Trap::At::write : Trap::At::entry, finding.kind, finding.output_offset};
}

Program build_for_debugging(const Lab& lab, const Source& source, const Testbed& testbed) {
  const Build built =
      lab.cuda() ? build_emulated(lab, source, testbed, EmulatedFor::debugging) : build(lab, source, testbed);
  if (!built.program) throw GraderError("the file does not build for the debugger: " + built.errors.front().message);
  if (lab.cuda()) return *built.program;
  const auto sanitized = build_sanitized(lab, *built.program, SanitizedFor::debugging);
  return std::holds_alternative<Finding>(sanitized) ? *built.program : std::get<SanitizedProgram>(sanitized).program;
}

}  // namespace

void debug_finding(const Lab& lab, const Source& source, const Testbed& testbed, const Seed& seed,
                   const Finding& finding) {
  const Program program = build_for_debugging(lab, source, testbed);
  const bool sampled = lab.cuda() && finding.at_ranked_size;
  const std::string script = testbed.installation.root / "assets" / "debug.gdb";
  const Launch launch{.transport = sampled      ? Transport::drawn
                                   : lab.cuda() ? Transport::guarded
                                                : Transport::exact,
                      .tool = {"gdb", "--quiet", "--command", script, "--args"},
                      .environment = {{"ASAN_OPTIONS", "detect_leaks=0:redzone=2048:abort_on_error=1"},
                                      {"UBSAN_OPTIONS", "halt_on_error=1:abort_on_error=1"}},
                      .interactive = true};
  Runner runner(lab, program, launch);
  std::signal(SIGINT, SIG_IGN);  // Ctrl-C is now meant for gdb
  Plan plan = lab.cuda() ? emulated_plan : Plan{};
  plan.before_call = [&](const std::string& name) {
    runner.set_trap(name == finding.case_name ? trap_for(lab, finding) : Trap{});
  };
  if (sampled) {
    run_ranked_unchecked(runner, lab, seed, plan);
  } else {
    run_cases(runner, lab, seed, plan);
  }
  runner.close();
}

}  // namespace warplab
