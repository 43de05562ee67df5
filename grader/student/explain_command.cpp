#include <algorithm>

#include "grader/base/outputs.h"
#include "grader/report/profile_text.h"
#include "grader/report/roofline_report.h"
#include "grader/report/terminal.h"
#include "grader/student/advice.h"
#include "grader/student/assignment.h"
#include "grader/student/commands.h"
#include "grader/student/kernels.h"
#include "grader/student/loops.h"
#include "grader/student/roofline.h"
#include "grader/timing/quick_timing.h"
#include "grader/timing/side_by_side.h"

namespace warplab {
namespace {

// Returns its figures as text, and where the picture is.
std::string draw_roofline(const Lab& lab, const KernelProfile& profile, const Machine& machine,
                          const Evaluation& evaluation, const Seed& seed) {
  std::optional<double> us;
  try {
    if (evaluation.program && lab.ranked) us = time_quickly(lab, *evaluation.program, seed).median;
  } catch (const RunnerEnded& ended) {
    return "No roofline, since a timed call fails: " + ended.finding.message + "\n";
  }
  const std::optional<Roofline> roofline = roofline_of(lab, profile, machine, us);
  if (!roofline) return "";
  const std::string path = lab.name + "-roofline.svg";
  std::string where = "It is drawn in " + path;
  try {
    write_output(path, roofline_chart(lab.name, *roofline));
  } catch (const std::exception& error) {
    where = std::string("There is no picture: ") + error.what();
  }
  return "\n" + roofline_text(*roofline) + where + "\n";
}

}  // namespace

ExitCode explain_command(const FileOptions& options, const Console& console) {
  Assignment assignment = open_assignment(options);
  Lab& lab = assignment.lab;
  const Machine machine = machine_for(lab, options);
  const Seed seed;
  CheckedFile checked{evaluate(lab, assignment.source, machine, seed), assignment.source};
  const Result& result = checked.evaluation.result;
  if (result.verdict != Verdict::accepted) return refuse_wrong_file(result, "explained", console);
  if (lab.cuda()) {
    const KernelProfile profile = profile_kernels(lab, assignment.source, machine);
    const std::string roofline = draw_roofline(lab, profile, machine, checked.evaluation, seed);
    console.print(profile_text(profile) +
                  printable(roofline + "\nMost worth trying: " + advice_on(profile, lab.host_pointers()) + "\n"));
    return exit_accepted;
  }
  if (!lab.ranked) throw InputError(lab.name + " is not timed");
  lab.calls = std::min(lab.calls, 24);
  lab.reference = lab.ceiling;  // only the file's own time is wanted
  time_side_by_side(lab, {&checked}, {machine, seed, console.progress});
  if (!result.timing) return refuse_wrong_file(result, "explained", console);
  const CpuProfile profile = profile_loops(lab, *checked.evaluation.program);
  const bool vectors_allowed = std::count(lab.rules.begin(), lab.rules.end(), "no_packed_arithmetic") == 0;
  console.print(profile_text(profile, *result.timing) + "\nMost worth trying: " + advice_on(profile, vectors_allowed) +
                "\n");
  return exit_accepted;
}

}  // namespace warplab
