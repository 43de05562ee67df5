// bench and submit.
#include <fmt/format.h>

#include <array>
#include <ctime>

#include "common/files.h"
#include "grader/compile/read_source.h"
#include "grader/report/json.h"
#include "grader/report/terminal.h"
#include "grader/report/wording.h"
#include "grader/student/assignment.h"
#include "grader/student/commands.h"
#include "grader/student/remote/remote_task.h"
#include "grader/student/task.h"
#include "grader/timing/ranks.h"

namespace warplab {
namespace {

// As 2031-03-04 23:59.
std::string local_time_text() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", localtime_r(&now, &local))};
}

std::string change_text(Change change, const Timing& best, const Timing& now) {
  const double factor = best.ratio.median / now.ratio.median;
  if (change == Change::faster)
    return fmt::format("A real gain: {:.2f}× as fast as your best, timed beside it.", factor);
  if (change == Change::slower)
    return fmt::format("A real loss: {:.2f}× as slow as your best, timed beside it. bench --best brings that back.",
                       1 / factor);
  return "No real change: the difference from your best, timed beside it, is within the noise.";
}

// A time from another day cannot tell a gain from noise, so the best version runs again.
std::optional<Source> best_other_version(const Assignment& assignment) {
  const History history = assignment.history();
  return history.best_sha256 == sha256_of(assignment.source) ? std::nullopt : history.source_of(history.best_sha256);
}

// Adds the version to the history. Returns a line that compares it with the best so far.
// `uncompared` is that line if the best is another version, which was not timed beside it.
std::string remember(const Assignment& assignment, const TaskOutcome& outcome,
                     const std::optional<std::string>& uncompared) {
  const std::optional<Timing>& timing = outcome.timing();
  if (!timing || timing->held) return "";
  History history = assignment.history();
  const std::string& sha256 = outcome.result.sha256;
  history.versions.push_back(
      {sha256, local_time_text(), timing->us.median, outcome.reference ? timing->ratio.median : 0});
  std::string text = uncompared.value_or("This is your best so far.");
  Change change = Change::faster;
  if (outcome.rival) {
    change = change_between(outcome.rival->ratio, timing->ratio,
                            assignment.lab.settings.scoring.tie_factor(assignment.lab.host_pointers()));
    text = change_text(change, *outcome.rival, *timing);
  }
  if (change == Change::faster && !uncompared) history.best_sha256 = sha256;
  return history.keep(assignment.source) && history.save() ? text + "\n" : "";
}

ExitCode show_timed(const Assignment& assignment, const TaskOutcome& outcome, bool json, const Console& console,
                    const std::optional<std::string>& uncompared = {}) {
  const std::string change = remember(assignment, outcome, uncompared);
  const Result& result = outcome.result;
  const std::string picture = leave_traces(assignment, result);
  console.print(json ? bench_json(result, outcome.reference)
                     : result_text(result, outcome.reference, console.colour) + picture +
                           (assignment.lab.ranked ? change : "This lab is not timed.\n"));
  return exit_code(result);
}

ExitCode bench_on_server(const Task& task, const Assignment& assignment, const BenchOptions& options,
                         const Invocation& invocation) {
  const TaskOutcome outcome = outcome_from_server(task, assignment, options, invocation);
  std::optional<std::string> uncompared;
  if (task.rival && !outcome.rival) {
    uncompared =
        "The server could not time your best version beside this one, so that stays your best. It can once "
        "you have sent that version: bench --best brings it back.";
  }
  return show_timed(assignment, outcome, options.json, invocation.console, uncompared);
}

ExitCode show_history(const Assignment& assignment, const Console& console) {
  const History history = assignment.history();
  std::vector<std::vector<std::string>> rows;
  for (const Version& version : history.versions) {
    rows.push_back({version.date, duration_text(version.us),
                    version.ratio > 0 ? fmt::format("{:.2f}× the reference's time", version.ratio) : "",
                    history.folder_of(version.sha256), version.sha256 == history.best_sha256 ? "best" : ""});
  }
  console.print(rows.empty() ? "No version has been timed yet.\n" : table_text(rows));
  return exit_accepted;
}

ExitCode bring_back_best(const Assignment& assignment, const Console& console) {
  const History history = assignment.history();
  const std::optional<Source> best = history.source_of(history.best_sha256);
  if (!best) throw InputError("bench has kept no version of " + assignment.source.name);
  const auto path_of = [&](const std::string& name) {
    return name == best->main ? assignment.file : assignment.file.parent_path() / name;
  };
  // A header that is about to be replaced may no longer be included.
  Source present = assignment.source;
  for (const auto& [name, text] : best->files) {
    if (exists(path_of(name))) present.files.try_emplace(name, read_file(path_of(name)));
  }
  if (!history.keep(present))
    throw InputError("cannot keep a copy of " + assignment.source.name + ", so it stays as it is");
  for (const auto& [name, text] : best->files) {
    create_directories(absolute(path_of(name)).parent_path());
    write_file(weakly_canonical(path_of(name)), text);
  }
  console.print(printable(fmt::format("{} is your best version again. What it held is in {}\n", assignment.source.name,
                                      history.folder_of(sha256_of(present)).string())));
  return exit_accepted;
}

}  // namespace

ExitCode bench_command(const BenchOptions& options, const Invocation& invocation) {
  const Assignment assignment = open_assignment(invocation.installation, options);
  if (options.history) return show_history(assignment, invocation.console);
  if (options.best) return bring_back_best(assignment, invocation.console);
  const Task task{Task::Kind::bench, assignment.source, best_other_version(assignment)};
  if (options.remote) return bench_on_server(task, assignment, options, invocation);
  const Lab& lab = assignment.lab;
  const TaskOutcome outcome =
      outcome_of(task, lab, {testbed_for(invocation, lab, options), Seed(), invocation.console.progress});
  const ExitCode code = show_timed(assignment, outcome, options.json, invocation.console);
  const auto& print = options.json ? invocation.console.print_aside : invocation.console.print;
  print(remote_advice(task.kind, outcome.result, options, invocation.installation));
  return code;
}

ExitCode submit_command(const SubmitOptions& options, const Invocation& invocation) {
  const Assignment assignment = open_assignment(invocation.installation, options);
  const TaskOutcome outcome =
      outcome_from_server({Task::Kind::submit, assignment.source}, assignment, options, invocation);
  std::optional<std::string> uncompared;
  if (best_other_version(assignment))
    uncompared = "A hand-in is not timed beside your best version; bench --remote compares the two.";
  return show_timed(assignment, outcome, options.json, invocation.console, uncompared);
}

}  // namespace warplab
