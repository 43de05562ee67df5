#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "common/text.h"
#include "grader/base/cores.h"
#include "grader/base/written_dates.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/course/arrival.h"
#include "grader/course/class_text.h"
#include "grader/course/commands.h"
#include "grader/course/hand_marks.h"
#include "grader/course/judging.h"
#include "grader/course/marks.h"
#include "grader/course/results_folder.h"
#include "grader/course/results_layout.h"
#include "grader/course/spread.h"
#include "grader/machine/probe.h"
#include "grader/machine/sandbox.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

using Labs = std::vector<const Lab*>;

Arrival arrival_of(const GradeOptions& options) {
  Arrival arrival{options.submissions, options.course, options.roster, options.lab, {}, options.encoding, options.out};
  std::error_code absent;
  if (options.submissions && fs::equivalent(*options.submissions, options.out, absent))
    throw InputError("the results need a folder other than that of the submissions");
  if (!options.submissions) require_results(options.out);
  if (!options.received) return arrival;
  if (!options.submissions) throw InputError("--received needs the files that were received then");
  arrival.received = parse_moment(*options.received);
  if (!arrival.received)
    throw InputError(fmt::format("--received cannot read '{}'; write it as '2031-03-04 21:07'", *options.received));
  return arrival;
}

Paths inputs_of(const GradeOptions& options) {
  Paths inputs;
  for (const auto& input : {options.submissions, options.course, options.roster, options.marks}) {
    if (input) inputs.emplace_back(*input);
  }
  return inputs;
}

bool needs_cuda(const Labs& labs) { return std::any_of(labs.begin(), labs.end(), std::mem_fn(&Lab::cuda)); }

std::set<std::string> names_of(const Labs& labs) {
  std::set<std::string> names;
  for (const Lab* lab : labs) names.insert(lab->name);
  return names;
}

void confine(Semester& semester, const GradeOptions& options) {
  if (options.no_sandbox) return;
  std::set<fs::path> secrets{options.out};
  for (const Submission& submission : semester.stored.submissions) secrets.insert(submission.origin);
  try {
    const std::shared_ptr<const Sandbox> sandbox = required_sandbox({secrets.begin(), secrets.end()});
    for (Lab& lab : semester.course.labs) lab.sandbox = sandbox;
  } catch (const GraderError&) {
    if (!options.sandbox_optional) throw;
  }
}

// For another process, which may start in another folder, and finds all else in the store.
std::vector<std::string> grade_line(const GradeOptions& options, const Labs& labs) {
  const std::set<std::string> names = names_of(labs);
  std::vector<std::string> line{installation().programs / "warplab", "grade", "--out",
                                fs::absolute(options.out),           "--due", join({names.begin(), names.end()}, ",")};
  if (options.no_sandbox) line.emplace_back("--no-sandbox");
  return line;
}

// A share is graded on behalf of a process that has the folder, and leaves the store to that one.
ExitCode grade_share(const GradeOptions& options, const Console& console) {
  if (options.beside_others) keep_to_part_of_cores(*options.share, options.shares);
  const fs::path out = options.out;
  Semester semester(Store(out, Store::Access::read).load());
  confine(semester, options);
  Labs labs;
  for (const std::string& name : options.due) labs.push_back(&find_lab(semester.course.labs, name));
  const Seed seed = Seed::stored_in(out / seed_name);
  const Machine machine = probe_machine(needs_cuda(labs));
  judge_share(semester, labs, {machine, seed, console.progress}, out / ledger_name,
              {*options.share, options.shares, options.beside_others});
  return exit_accepted;
}

// The cluster's last job needs the folder, so this process gives it up.
ExitCode grade_on_cluster(const GradeOptions& options, std::optional<ResultsFolder>& folder, const Semester& semester,
                          const Labs& labs, const Console& console) {
  const fs::path logs = fs::absolute(options.out) / "slurm";
  prepare_folder(logs);
  const Lock waiting = claim_folder(logs);
  folder->seed();
  folder.reset();
  const std::set<std::string> names = names_of(labs);
  const std::vector<Submission>& all = semester.stored.submissions;
  const auto files =
      std::count_if(all.begin(), all.end(), [&](auto& file) { return file.source && names.contains(file.lab); });
  const ClusterOutcome outcome = spread_over_cluster(
      {grade_line(options, labs), static_cast<int>(files), needs_cuda(labs) && !installation().nvcc.empty(), logs},
      semester.course.slurm, console.progress);
  console.print(outcome.report);
  return outcome.exit_code == 0 ? exit_accepted : exit_no_verdict;
}

void use_every_gpu(const GradeOptions& options, const Machine& machine, const Labs& labs, const Console& console) {
  if (!machine.gpu_obstacle.empty() || std::all_of(labs.begin(), labs.end(), std::mem_fn(&Lab::host_pointers))) return;
  const std::vector<std::string> gpus = like_gpus(*machine.gpu);
  if (gpus.size() < 2) return;
  console.progress(fmt::format("checking and timing on {} GPUs", gpus.size()));
  spread_over_gpus(grade_line(options, labs), gpus);
}

// Returns false if some file ended in grader_error.
bool grade_here(const GradeOptions& options, ResultsFolder& folder, Semester& semester, const Labs& labs,
                const Console& console) {
  if (labs.empty()) return true;
  const Seed seed = folder.seed();
  const Machine machine = probe_machine(needs_cuda(labs));
  use_every_gpu(options, machine, labs, console);
  return judge_labs(semester, folder.store(), labs, {machine, seed, console.progress}, folder.path() / ledger_name);
}

std::string outputs_text(const fs::path& out) {
  return printable(
      fmt::format("\nThe page is {}\nBeside it are summary.html, grades.csv, totals.csv, leaderboard.json, public/, "
                  "feedback/{} and results/\n",
                  fs::absolute(out / "leaderboard.html").lexically_normal().string(),
                  exists(out / "moodle-feedback.zip") ? ", moodle-feedback.zip" : ""));
}

// All that was given is read before anything is stored, so a slip changes nothing.
ExitCode grade(const GradeOptions& options, const Console& console) {
  const Arrival arrival = arrival_of(options);
  if (options.slurm && !find_program("sbatch")) throw InputError("--slurm needs Slurm's sbatch, which is not on PATH");
  std::optional<ResultsFolder> folder;
  if (holds_results(options.out)) folder.emplace(options.out);
  Semester earlier(folder ? folder->store().load() : Stored{});
  const Leaderboard before = leaderboard_of(earlier);
  std::set<std::string> asked_for = add_arrival(earlier.stored, arrival);
  asked_for.insert(options.due.begin(), options.due.end());
  Semester semester(std::move(earlier.stored));
  if (options.marks)
    add_hand_marks(semester, *options.marks, arrival.encoding ? arrival.encoding : semester.course.encoding);
  const Labs labs = labs_due(semester, asked_for);
  if (!labs.empty() && !options.slurm) confine(semester, options);
  if (!folder && !folder.emplace(options.out).store().load().submissions.empty())
    throw InputError(fmt::format("another grade has just written to {}; run this again", options.out));
  folder->require_free_outputs(inputs_of(options));
  folder->save(semester);
  if (options.slurm && !labs.empty()) return grade_on_cluster(options, folder, semester, labs, console);
  const bool faultless = grade_here(options, *folder, semester, labs, console);
  const Leaderboard after = folder->publish(semester);
  console.print(class_text(after, names_of(labs)) + changed_scores_text(before, after) + outputs_text(options.out));
  return faultless ? exit_accepted : exit_no_verdict;
}

}  // namespace

ExitCode grade_command(const GradeOptions& options, const Console& console) {
  return options.share ? grade_share(options, console) : grade(options, console);
}

}  // namespace warplab
