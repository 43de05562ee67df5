#include <algorithm>

#include "grader/cli/assignment.h"
#include "grader/cli/console.h"
#include "grader/cli/shared.h"
#include "grader/explain/advice.h"
#include "grader/explain/kernels.h"
#include "grader/explain/loops.h"
#include "grader/report/profile_text.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace {

int refuse(const Result& result) {
  print(result_text(result, {}, wants_colour()) + "Only a file that is right can be explained.\n");
  return exit_code(result);
}

}  // namespace

int explain_command(const Options& options) {
  Assignment assignment = open_assignment(options);
  Lab& lab = assignment.lab;
  const Machine machine = machine_for(lab, options);
  const Seed seed;
  Contender contender{evaluate(lab, assignment.source, machine, seed), assignment.source};
  const Result& result = contender.evaluation.result;
  if (result.verdict != Verdict::accepted) return refuse(result);
  if (lab.cuda) {
    const KernelProfile profile = profile_kernels(lab, assignment.source, machine);
    print(profile_text(profile) + printable("\nMost worth trying: " + advice_on(profile, lab.host_pointers) + "\n"));
    return exit_accepted;
  }
  if (!lab.ranked) throw InputError(lab.name + " is not timed");
  lab.calls = std::min(lab.calls, 24);
  lab.reference = lab.ceiling;  // only the file's own time is wanted
  hold_contest(lab, {&contender}, {machine, seed, show_progress});
  if (!result.timing) return refuse(result);
  const CpuProfile profile = profile_loops(lab, *contender.evaluation.program);
  const bool vectors_allowed = std::count(lab.rules.begin(), lab.rules.end(), "no_packed_arithmetic") == 0;
  print(profile_text(profile, *result.timing) + "\nMost worth trying: " + advice_on(profile, vectors_allowed) + "\n");
  return exit_accepted;
}

}  // namespace warplab
