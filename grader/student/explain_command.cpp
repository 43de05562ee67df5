#include <algorithm>
#include <cmath>

#include "grader/base/outputs.h"
#include "grader/compile/emulated/build.h"
#include "grader/report/json.h"
#include "grader/report/profile_text.h"
#include "grader/report/roofline_report.h"
#include "grader/report/terminal.h"
#include "grader/student/advice.h"
#include "grader/student/assignment.h"
#include "grader/student/commands.h"
#include "grader/student/kernels.h"
#include "grader/student/loops.h"
#include "grader/student/roofline.h"
#include "grader/timing/check_and_time.h"
#include "grader/timing/quick_timing.h"

namespace warplab {
namespace {

// Returns its figures as text, and where the picture is.
std::string draw_roofline(const Lab& lab, const KernelProfile& profile, const Testbed& testbed,
                          const std::optional<Program>& program, const Seed& seed) {
  std::optional<double> us;
  try {
    if (program && lab.ranked) us = time_quickly(lab, *program, seed).median;
  } catch (const RunnerEnded& ended) {
    return "No roofline, since a timed call fails: " + ended.finding.message + "\n";
  }
  const std::optional<Roofline> roofline = roofline_of(lab, profile, testbed.machine, us);
  if (!roofline) return "";
  const std::string path = lab.name + "-roofline.svg";
  std::string where = "It is drawn in " + path;
  try {
    write_output(path, roofline_chart(Templates(testbed.installation), lab.name, *roofline));
  } catch (const std::exception& error) {
    where = std::string("There is no picture: ") + error.what();
  }
  return "\n" + roofline_text(*roofline) + where + "\n";
}

ExitCode refuse_to_explain(const Result& result, const ExplainOptions& options, const Console& console) {
  if (!options.json) return refuse_wrong_file(result, "explained", console);
  console.print(check_json(result));
  return exit_code(result);
}

ExitCode explain_kernels(const Assignment& assignment, const ExplainOptions& options, const TimingContext& context,
                         const Console& console) {
  const auto& [lab, file, source] = assignment;
  const Evaluation evaluation = evaluate(lab, source, context.testbed, context.seed);
  if (evaluation.result.verdict != Verdict::accepted) return refuse_to_explain(evaluation.result, options, console);
  KernelProfile profile =
      profile_kernels(lab, evaluation.emulated ? *evaluation.emulated : linked_for_emulator(lab, *evaluation.program));
  if (!options.ptx) profile.code.clear();
  const std::string advice = advice_on(profile, lab.host_pointers());
  if (options.json) {
    console.print(explain_json(evaluation.result, profile, advice));
    return exit_accepted;
  }
  const std::string roofline = draw_roofline(lab, profile, context.testbed, evaluation.program, context.seed);
  console.print(profile_text(profile) + printable(roofline + "\nMost worth trying: " + advice + "\n"));
  return exit_accepted;
}

ExitCode explain_loops(const Assignment& assignment, const ExplainOptions& options, const TimingContext& context,
                       const Console& console) {
  Lab lab = assignment.lab;
  if (options.ptx) throw InputError(lab.name + " runs on the CPU, so it has no PTX");
  if (!lab.ranked) throw InputError(lab.name + " is not timed");
  lab.settings.calls = std::min(lab.settings.calls, 24);
  TimedFile timed = check_and_time(lab, assignment.source, context, Baseline::ceiling);
  if (!timed.timing) return refuse_to_explain(timed.result, options, console);
  timed.timing->ratio = {NAN, NAN, NAN};  // there was no reference
  const CpuProfile profile = profile_loops(lab, *timed.program);
  const std::string advice = advice_on(profile, !lab.has_rule("no_packed_arithmetic"));
  console.print(options.json ? explain_json(timed.result, profile, *timed.timing, advice)
                             : profile_text(profile, *timed.timing) + "\nMost worth trying: " + advice + "\n");
  return exit_accepted;
}

}  // namespace

ExitCode explain_command(const ExplainOptions& options, const Invocation& invocation) {
  if (options.lab.ends_with(".cu")) return explain_program(options, invocation);
  if (!options.arguments.empty()) throw InputError("only a whole program takes arguments");
  const Assignment assignment = open_assignment(invocation.installation, options);
  const Testbed testbed = testbed_for(invocation, assignment.lab, options);
  const Seed seed;
  const TimingContext context{testbed, seed, invocation.console.progress};
  return assignment.lab.cuda() ? explain_kernels(assignment, options, context, invocation.console)
                               : explain_loops(assignment, options, context, invocation.console);
}

}  // namespace warplab
