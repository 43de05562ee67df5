#include <sys/prctl.h>

#include "grader/check/case_survey.h"
#include "grader/check/evaluate.h"
#include "grader/compile/read_source.h"
#include "grader/course/commands.h"
#include "grader/course/course.h"
#include "grader/course/scoring.h"
#include "grader/course/submissions.h"
#include "grader/machine/probe.h"
#include "grader/report/json.h"

namespace warplab {
namespace {

constexpr int gradescope_patience = 4;  // it has half a core by default

Entry gradescope_entry(const Lab& lab, const std::vector<Submission>& files, const Testbed& testbed, const Seed& seed) {
  const auto file =
      std::find_if(files.begin(), files.end(), [&](const Submission& each) { return each.lab == lab.name; });
  Entry entry{"", "", blank_result(lab, testbed)};
  if (file == files.end()) {
    entry.result.verdict = Verdict::missing;
  } else if (!file->source) {
    entry.result.leave_undecided(Verdict::not_run, file->file + ": " + file->reason);
  } else {
    entry.result = evaluate(lab, *file->source, testbed, seed).result;
    entry.is_starter = is_starter(*file->source, lab);
    if (lab.settings.scoring.counts_cases() && failed_when_run(entry.result)) {
      if (const auto survey = survey_cases(lab, *file->source, testbed, seed)) entry.result.cases = survey->count;
    }
  }
  entry.score = score_of(entry, lab.settings.scoring, 1);
  return entry;
}

}  // namespace

ExitCode gradescope_command(const GradescopeOptions& options, const Invocation& invocation) {
  // The student's code runs as the same user, and must not reach this process or its output.
  prctl(PR_SET_DUMPABLE, 0);
  CourseRules course = load_course_rules(invocation.installation, options.course);
  const std::vector<Submission> files = read_own_submissions(invocation.installation, options.submission, course.labs);
  const Testbed testbed = invocation.testbed(Probe::cpu_only);
  const Scratch folder;
  const Seed seed = Seed::stored_in(folder.path() / "seed");
  remove(folder.path() / "seed");
  std::vector<Entry> entries;
  std::vector<double> points;
  for (Lab& lab : course.labs) {
    for (int* seconds : {&lab.settings.limits.compile_seconds, &lab.settings.limits.small_call_seconds,
                         &lab.settings.limits.call_seconds})
      *seconds *= gradescope_patience;
    entries.push_back(gradescope_entry(lab, files, testbed, seed));
    points.push_back(lab.settings.scoring.points);
  }
  std::vector<Unused> unused;
  for (const Submission& file : files) {
    if (!file.counts_for_mark()) unused.push_back({file.file, file.reason});
  }
  invocation.console.print(gradescope_json(entries, points, unused));
  return exit_accepted;
}

}  // namespace warplab
