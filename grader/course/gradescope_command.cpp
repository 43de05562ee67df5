#include <sys/prctl.h>

#include "grader/check/case_survey.h"
#include "grader/check/evaluate.h"
#include "grader/compile/read_source.h"
#include "grader/config/course.h"
#include "grader/course/commands.h"
#include "grader/course/scoring.h"
#include "grader/course/submissions.h"
#include "grader/machine/probe.h"
#include "grader/report/json.h"

namespace warplab {
namespace {

constexpr int gradescope_patience = 4;  // it has half a core by default

Entry gradescope_entry(const Lab& lab, const std::vector<Submission>& files, const Machine& machine, const Seed& seed) {
  const auto file =
      std::find_if(files.begin(), files.end(), [&](const Submission& each) { return each.lab == lab.name; });
  Entry entry{"", "", blank_result(lab, machine)};
  if (file == files.end()) {
    entry.result.verdict = Verdict::missing;
  } else if (!file->source) {
    entry.result.leave_undecided(Verdict::not_run, file->file + ": " + file->reason);
  } else {
    entry.result = evaluate(lab, *file->source, machine, seed).result;
    entry.is_starter = is_starter(*file->source, lab);
    if (lab.scoring.counts_cases() && failed_when_run(entry.result)) {
      if (const auto survey = survey_cases(lab, *file->source, machine, seed)) entry.result.cases = survey->count;
    }
  }
  entry.score = score_of(entry, lab.scoring, 1);
  return entry;
}

}  // namespace

ExitCode gradescope_command(const GradescopeOptions& options, const Console& console) {
  // The student's code runs as the same user, and must not reach this process or its output.
  prctl(PR_SET_DUMPABLE, 0);
  Course course = load_course(options.course);
  const std::vector<Submission> files = read_own_submissions(options.submission, course.labs);
  const Machine machine = probe_machine(false);
  const Scratch folder;
  const Seed seed = Seed::stored_in(folder.path() / "seed");
  remove(folder.path() / "seed");
  std::vector<Entry> entries;
  std::vector<double> points;
  for (Lab& lab : course.labs) {
    for (int* seconds : {&lab.limits.compile_seconds, &lab.limits.small_call_seconds, &lab.limits.call_seconds})
      *seconds *= gradescope_patience;
    entries.push_back(gradescope_entry(lab, files, machine, seed));
    points.push_back(lab.scoring.points);
  }
  std::vector<Unused> unused;
  for (const Submission& file : files) {
    if (!file.counts_for_mark()) unused.push_back({file.file, file.reason});
  }
  console.print(gradescope_json(entries, points, unused));
  return exit_accepted;
}

}  // namespace warplab
