// grade and demo.
#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "grader/cli/commands.h"
#include "grader/cli/console.h"
#include "grader/cli/shared.h"
#include "grader/grading/class.h"
#include "grader/grading/spread.h"
#include "grader/intake/example_class.h"
#include "grader/kit/kit.h"
#include "grader/kit/labs.h"
#include "grader/kit/probe.h"
#include "grader/report/results_folder.h"
#include "grader/report/terminal.h"
#include "grader/system/cores.h"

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
  const auto source = std::find_if(submissions.unused.begin(), submissions.unused.end(),
                                   [](const Unused& file) { return is_source(file.file); });
  const auto shown = source == submissions.unused.end() ? submissions.unused.begin() : source;
  const std::string example = submissions.unused.empty() ? "" : fmt::format(" ({}: {})", shown->file, shown->reason);
  throw InputError(fmt::format(
      "{} holds no file named like <student>/<lab>.cu or <lab>_<student>.cu{}, and none from a course system{}",
      options.submissions, options.lab.empty() ? "" : " for " + options.lab, example));
}

// The kit's own files can do without.
std::shared_ptr<const Sandbox> open_sandbox(const Options& options, bool strangers) {
  try {
    return sandbox_for_strangers(options, {options.submissions, options.out});
  } catch (const GraderError&) {
    if (strangers) throw;
    return nullptr;
  }
}

// For another process, which may start in another folder.
std::vector<std::string> grade_line(const Options& options) {
  std::vector<std::string> line{kit().programs / "warplab", "grade", fs::absolute(options.submissions), "--out",
                                fs::absolute(options.out)};
  if (!options.lab.empty()) line.insert(line.end(), {"--lab", options.lab});
  if (options.course) line.insert(line.end(), {"--course", fs::absolute(*options.course)});
  if (options.roster) line.insert(line.end(), {"--roster", fs::absolute(*options.roster)});
  if (options.no_sandbox) line.emplace_back("--no-sandbox");
  return line;
}

int grade_on_cluster(const Options& options, const Course& course, const Submissions& submissions, bool cuda) {
  if (!find_program("sbatch")) throw InputError("--slurm needs Slurm's sbatch, which is not on PATH");
  const fs::path logs = fs::absolute(options.out) / "slurm";
  prepare_results_folder(logs);
  const Lock waiting = claim_results_folder(logs);
  {
    const Lock lock = claim_results_folder(options.out);
    Seed::stored_in(fs::path(options.out) / "secret.seed");
  }
  int files = 0;
  for (const Student& student : submissions.students) files += static_cast<int>(student.handins.size());
  const ClusterOutcome outcome =
      spread_over_cluster({grade_line(options), files, cuda && !kit().nvcc.empty(), logs}, course.slurm, show_progress);
  print(outcome.report);
  return outcome.exit_code == 0 ? exit_accepted : exit_no_verdict;
}

void use_every_gpu(const Options& options, const Machine& machine, const std::vector<const Lab*>& labs) {
  if (!machine.gpu_obstacle.empty() ||
      std::all_of(labs.begin(), labs.end(), [](const Lab* lab) { return lab->host_pointers; }))
    return;
  const std::vector<std::string> gpus = like_gpus(*machine.gpu);
  if (gpus.size() < 2) return;
  show_progress(fmt::format("checking and timing on {} GPUs", gpus.size()));
  spread_over_gpus(grade_line(options), gpus);
}

void show_results(const fs::path& out, const Leaderboard& leaderboard) {
  print(leaderboard_text(leaderboard));
  print(printable(fmt::format(
      "\nThe page is {}\nBeside it are summary.html, grades.csv, leaderboard.json, public/, feedback/{} and results/\n",
      fs::absolute(out / "leaderboard.html").lexically_normal().string(),
      exists(out / "moodle-feedback.zip") ? ", moodle-feedback.zip" : "")));
}

int grade(const Options& options, bool strangers) {
  if (options.beside_others) keep_to_part_of_cores(options.share.value_or(0), options.shares);
  Course course = load_course(options.course);
  const std::string course_text = options.course ? read_text(*options.course) : "";
  const Lab* const only = options.lab.empty() ? nullptr : &find_lab(course.labs, options.lab);
  const fs::path out = options.out;
  const Submissions submissions = find_submissions(options.submissions, course.labs, only, roster_of(options), out);
  const std::vector<const Lab*> labs = labs_handed_in(course, submissions);
  if (labs.empty()) refuse_empty(options, submissions);
  const bool cuda = std::any_of(labs.begin(), labs.end(), [](const Lab* lab) { return lab->cuda; });
  prepare_results_folder(out);
  if (options.slurm) return grade_on_cluster(options, course, submissions, cuda);
  const std::shared_ptr<const Sandbox> sandbox = open_sandbox(options, strangers);
  for (Lab& lab : course.labs) lab.sandbox = sandbox;
  // A share is graded on behalf of a process that has the folder.
  const auto lock = options.share ? nullptr : std::make_unique<Lock>(claim_results_folder(out));
  const Seed seed = Seed::stored_in(out / "secret.seed");
  const Machine machine = probe_machine(cuda);
  const Setting setting{machine, seed, show_progress};
  if (options.share) {
    grade_share(course, submissions, setting, out / "ledger", {*options.share, options.shares, options.beside_others});
    return exit_accepted;
  }
  use_every_gpu(options, machine, labs);
  const Leaderboard leaderboard = grade_class(course, submissions, setting, out / "ledger");
  write_results(out, leaderboard, course_text);
  show_results(out, leaderboard);
  return has_grader_error(leaderboard) ? exit_no_verdict : exit_accepted;
}

}  // namespace

int grade_command(const Options& options) { return grade(options, true); }

int demo_command(const Options& options) {
  Options grading = options;
  grading.submissions = fs::path(options.out) / "example-class";
  if (kit().handed_out) throw InputError("a students' copy of the kit has no example class");
  grading.course = kit().root / "assets" / "course.toml";
  if (fs::exists(fs::path(options.out) / "leaderboard.json") && !fs::exists(grading.submissions)) {
    throw InputError(options.out + " holds the results of a real class; give the demo another folder");
  }
  prepare_results_folder(grading.submissions);
  write_example_class(grading.submissions, load_labs());
  return grade(grading, false);
}

}  // namespace warplab
