// grade and demo.
#include <fmt/core.h>

#include <algorithm>

#include "grader/cli/commands.h"
#include "grader/cli/console.h"
#include "grader/grading/class.h"
#include "grader/intake/example_class.h"
#include "grader/kit/kit.h"
#include "grader/kit/labs.h"
#include "grader/kit/probe.h"
#include "grader/report/results_folder.h"
#include "grader/report/terminal.h"
#include "grader/sandbox/sandbox.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

bool has_grader_error(const Leaderboard& leaderboard) {
  for (const Standings& standings : leaderboard.labs) {
    for (const Entry& entry : standings.entries) {
      if (entry.result.verdict == Verdict::grader_error) return true;
    }
  }
  return false;
}

[[noreturn]] void refuse_empty(const Options& options, const Submissions& submissions) {
  const std::string example = submissions.unused.empty()
                                  ? ""
                                  : fmt::format(" ({}: {})", submissions.unused[0].file, submissions.unused[0].reason);
  throw InputError(fmt::format("{} holds no file named like <student>/<lab>.cu or <lab>_<student>.cu{}{}",
                               options.submissions, options.lab.empty() ? "" : " for " + options.lab, example));
}

// The kit's own files can do without.
std::shared_ptr<const Sandbox> open_sandbox(const Options& options, bool strangers) {
  if (options.no_sandbox) return nullptr;
  try {
    return std::make_shared<const Sandbox>(std::vector<fs::path>{options.submissions, options.out});
  } catch (const NoSandbox& obstacle) {
    if (!strangers) return nullptr;
    throw GraderError(
        fmt::format("nothing was graded, since no sandbox can be made: {}. To mend: {}. "
                    "Or give --no-sandbox, and students' code runs with your rights",
                    obstacle.what(), obstacle.remedy));
  }
}

int grade(const Options& options, bool strangers) {
  Course course = load_course(options.course);
  const Lab* const only = options.lab.empty() ? nullptr : &find_lab(course.labs, options.lab);
  const fs::path out = options.out;
  const Submissions submissions = find_submissions(options.submissions, course.labs, only, out);
  const std::vector<const Lab*> labs = labs_handed_in(course, submissions);
  if (labs.empty()) refuse_empty(options, submissions);
  prepare_results_folder(out);
  const std::shared_ptr<const Sandbox> sandbox = open_sandbox(options, strangers);
  for (Lab& lab : course.labs) lab.sandbox = sandbox;
  const Lock lock = claim_results_folder(out);
  const Seed seed = Seed::stored_in(out / "secret.seed");
  const Machine machine =
      probe_machine(std::any_of(labs.begin(), labs.end(), [](const Lab* lab) { return lab->cuda; }));

  const Leaderboard leaderboard = grade_class(course, submissions, {machine, seed, show_progress}, out / "ledger");
  write_results(out, leaderboard);
  print(leaderboard_text(leaderboard));
  print(printable(fmt::format("\nThe page is {}\nBeside it are leaderboard.json, grades.csv and results/\n",
                              fs::absolute(out / "leaderboard.html").lexically_normal().string())));
  return has_grader_error(leaderboard) ? exit_no_verdict : exit_accepted;
}

}  // namespace

int grade_command(const Options& options) { return grade(options, true); }

int demo_command(const Options& options) {
  Options grading = options;
  grading.submissions = fs::path(options.out) / "example-class";
  grading.course = kit().root / "assets" / "course.toml";
  if (fs::exists(fs::path(options.out) / "leaderboard.json") && !fs::exists(grading.submissions)) {
    throw InputError(options.out + " holds the results of a real class; give the demo another folder");
  }
  prepare_results_folder(grading.submissions);
  write_example_class(grading.submissions, load_labs());
  return grade(grading, false);
}

}  // namespace warplab
