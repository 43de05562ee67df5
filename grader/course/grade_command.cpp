#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "common/text.h"
#include "grader/base/cores.h"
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
#include "grader/course/written_dates.h"
#include "grader/machine/probe.h"
#include "grader/machine/sandbox.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

using Labs = std::vector<const Lab*>;

Arrival arrival_of(const GradeOptions& options, StopToken stop) {
  Arrival arrival{
      options.submissions, options.course, options.roster, options.lab, {}, options.encoding, options.out, stop};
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

Probe probe_for_all(const Labs& labs) { return needs_cuda(labs) ? Probe::cpu_and_gpu : Probe::cpu_only; }

std::set<std::string> names_of(const Labs& labs) {
  std::set<std::string> names;
  for (const Lab* lab : labs) names.insert(lab->name);
  return names;
}

// Null if the files are to run with the user's rights.
std::shared_ptr<const Sandbox> sandbox_for(const Semester& semester, const GradeOptions& options,
                                           const Invocation& invocation) {
  if (options.no_sandbox) return nullptr;
  std::set<fs::path> secrets{options.out};
  for (const Submission& submission : semester.stored.submissions) {
    if (!submission.origin.empty()) secrets.insert(submission.origin);
  }
  try {
    return required_sandbox(invocation.installation, invocation.stop, {secrets.begin(), secrets.end()});
  } catch (const GraderError&) {
    if (!options.sandbox_optional) throw;
    return nullptr;
  }
}

Testbed testbed_for_class(const Semester& semester, const Labs& labs, const GradeOptions& options,
                          const Invocation& invocation) {
  Testbed testbed = invocation.testbed(probe_for_all(labs));
  testbed.sandbox = sandbox_for(semester, options, invocation);
  return testbed;
}

// The command line for another process. It may start in another folder, and reads all else from the store.
std::vector<std::string> grade_line(const Installation& installation, const GradeOptions& options, const Labs& labs) {
  const std::set<std::string> names = names_of(labs);
  std::vector<std::string> line{installation.programs / "warplab", "grade", "--out",
                                fs::absolute(options.out),         "--due", join({names.begin(), names.end()}, ",")};
  if (options.no_sandbox) line.emplace_back("--no-sandbox");
  return line;
}

// Grades a part of the class for the process that holds the folder's lock. Only that process writes to the store.
ExitCode grade_share(const GradeOptions& options, const Invocation& invocation) {
  if (options.beside_others) keep_to_part_of_cores(*options.share, options.shares);
  const fs::path out = options.out;
  const Semester semester(invocation.installation, Store(invocation.installation, out, Store::Access::read).load());
  Labs labs;
  for (const std::string& name : options.due) labs.push_back(&find_lab(semester.course.labs, name));
  const Seed seed = Seed::stored_in(out / seed_name);
  const Testbed testbed = testbed_for_class(semester, labs, options, invocation);
  judge_share(semester, labs, {testbed, seed, invocation.console.progress}, out / ledger_name,
              {*options.share, options.shares, options.beside_others});
  return exit_accepted;
}

// The cluster's last job needs the folder, so this process gives it up.
ExitCode grade_on_cluster(const GradeOptions& options, std::optional<ResultsFolder>& folder, const Semester& semester,
                          const Labs& labs, const Invocation& invocation) {
  const fs::path logs = fs::absolute(options.out) / "slurm";
  prepare_folder(logs);
  const Lock waiting = claim_folder(logs);
  folder->seed();
  folder.reset();
  const std::set<std::string> names = names_of(labs);
  const std::vector<Submission>& all = semester.stored.submissions;
  const auto files =
      std::count_if(all.begin(), all.end(), [&](auto& file) { return file.source && names.contains(file.lab); });
  const ClusterOutcome outcome =
      spread_over_cluster({grade_line(invocation.installation, options, labs), static_cast<int>(files),
                           needs_cuda(labs) && invocation.installation.has_toolkit(), logs},
                          semester.course.slurm, invocation);
  invocation.console.print(outcome.report);
  return outcome.exit_code == 0 ? exit_accepted : exit_no_verdict;
}

void use_every_gpu(const GradeOptions& options, const Testbed& testbed, const Labs& labs, const Console& console) {
  if (testbed.machine.gpu_obstacle || std::all_of(labs.begin(), labs.end(), std::mem_fn(&Lab::host_pointers))) return;
  const std::vector<std::string> gpus = like_gpus(testbed);
  if (gpus.size() < 2) return;
  console.progress(fmt::format("checking and timing on {} GPUs", gpus.size()));
  spread_over_gpus(grade_line(testbed.installation, options, labs), gpus, testbed.stop);
}

// Returns false if some file ended in grader_error.
bool grade_here(const GradeOptions& options, ResultsFolder& folder, Semester& semester, const Labs& labs,
                const Testbed& testbed, const Console& console) {
  const Seed seed = folder.seed();
  use_every_gpu(options, testbed, labs, console);
  // If a student's best hand-in fails when it is run again, their next best has to be timed too.
  std::map<const Lab*, std::set<std::int64_t>> awaiting;
  const auto is_settled = [&](const Lab* lab) {
    const std::set<std::int64_t> now = awaiting_final_timing(semester, *lab);
    return std::exchange(awaiting[lab], now) == now || now.empty() || obstacle_to(*lab, testbed.machine);
  };
  bool faultless = true;
  for (Labs due = labs; !due.empty(); std::erase_if(due, is_settled))
    faultless &=
        judge_labs(semester, folder.store(), due, {testbed, seed, console.progress}, folder.path() / ledger_name);
  return faultless;
}

std::string outputs_text(const fs::path& out) {
  return printable(
      fmt::format("\nThe page is {}\nBeside it are summary.html, grades.csv, totals.csv, leaderboard.json, public/, "
                  "feedback/{} and results/\n",
                  fs::absolute(out / "leaderboard.html").lexically_normal().string(),
                  exists(out / "moodle-feedback.zip") ? ", moodle-feedback.zip" : ""));
}

// All that was given is read before anything is stored, so a slip changes nothing.
ExitCode grade(const GradeOptions& options, const Invocation& invocation) {
  const auto& [installation, console, stop] = invocation;
  const Arrival arrival = arrival_of(options, stop);
  if (options.slurm && !find_program("sbatch")) throw InputError("--slurm needs Slurm's sbatch, which is not on PATH");
  std::optional<ResultsFolder> folder;
  if (holds_results(options.out)) folder.emplace(installation, options.out);
  Semester earlier(installation, folder ? folder->store().load() : Stored{});
  const Leaderboard before = leaderboard_of(earlier);
  std::set<std::string> asked_for = add_arrival(installation, earlier.stored, arrival);
  asked_for.insert(options.due.begin(), options.due.end());
  Semester semester(installation, std::move(earlier.stored));
  for (const LabFault& fault : semester.course.faults) console.print_error(fault.notice());
  if (options.marks)
    add_hand_marks(semester, *options.marks, arrival.encoding ? arrival.encoding : semester.course.encoding);
  const Labs labs = labs_due(semester, asked_for);
  std::optional<Testbed> testbed;
  if (!labs.empty() && !options.slurm) testbed.emplace(testbed_for_class(semester, labs, options, invocation));
  if (!folder && !folder.emplace(installation, options.out).store().load().submissions.empty())
    throw InputError(fmt::format("another grade has just written to {}; run this again", options.out));
  folder->require_free_outputs(inputs_of(options));
  folder->save(semester);
  if (options.slurm && !labs.empty()) return grade_on_cluster(options, folder, semester, labs, invocation);
  const bool faultless = !testbed || grade_here(options, *folder, semester, labs, *testbed, console);
  const Leaderboard after = folder->publish(semester);
  console.print(class_text(after, names_of(labs)) + changed_scores_text(before, after) + outputs_text(options.out));
  return faultless ? exit_accepted : exit_no_verdict;
}

}  // namespace

ExitCode grade_command(const GradeOptions& options, const Invocation& invocation) {
  return options.share ? grade_share(options, invocation) : grade(options, invocation);
}

}  // namespace warplab
