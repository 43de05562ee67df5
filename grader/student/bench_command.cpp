#include <fmt/core.h>

#include "common/files.h"
#include "grader/compile/read_source.h"
#include "grader/config/installation.h"
#include "grader/report/json.h"
#include "grader/report/terminal.h"
#include "grader/report/wording.h"
#include "grader/student/assignment.h"
#include "grader/student/commands.h"
#include "grader/timing/ranks.h"
#include "grader/timing/side_by_side.h"

namespace warplab {
namespace {

// A students' copy may lack the reference, or have one that this machine cannot run. Then the ceiling sets the pace.
std::optional<Timing> time_beside_reference(Lab lab, std::vector<CheckedFile>& versions, const TimingContext& context) {
  const auto time_all = [&] {
    std::vector<CheckedFile*> checked_files;
    checked_files.reserve(versions.size());
    for (CheckedFile& checked : versions) checked_files.push_back(&checked);
    return time_side_by_side(lab, checked_files, context).reference;
  };
  if (exists(lab.reference) || !installation().handed_out) {
    const std::vector<CheckedFile> before = versions;
    std::optional<Timing> reference = time_all();
    if (!installation().handed_out || versions[0].evaluation.result.verdict != Verdict::grader_error) return reference;
    versions = before;
  }
  lab.reference = lab.ceiling;
  time_all();
  return std::nullopt;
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

// Returns what to tell the student.
std::string remember(const Assignment& assignment, const std::vector<CheckedFile>& versions, bool has_reference) {
  const Result& result = versions[0].evaluation.result;
  if (!result.timing || !result.timing->held.empty()) return "";
  History history = assignment.history();
  history.versions.push_back(
      {result.sha256, local_time_text(), result.timing->us.median, has_reference ? result.timing->ratio.median : 0});
  std::string text = "This is your best so far.";
  Change change = Change::faster;
  if (const std::optional<Timing>& best = versions.back().evaluation.result.timing; best && versions.size() > 1) {
    change = change_between(best->ratio, result.timing->ratio,
                            assignment.lab.scoring.tie_factor(assignment.lab.host_pointers()));
    text = change_text(change, *best, *result.timing);
  }
  if (change == Change::faster) history.best_sha256 = result.sha256;
  return history.keep(assignment.source) && history.save() ? text + "\n" : "";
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

ExitCode bench_command(const BenchOptions& options, const Console& console) {
  const Assignment assignment = open_assignment(options);
  if (options.history) return show_history(assignment, console);
  if (options.best) return bring_back_best(assignment, console);
  const auto& [lab, file, source] = assignment;
  const Machine machine = machine_for(lab, options);
  const Seed seed;
  std::vector<CheckedFile> versions{{evaluate(lab, source, machine, seed), source}};
  // A time from another day cannot tell a gain from noise, so the best version runs again.
  const History history = assignment.history();
  const std::optional<Source> best = history.source_of(history.best_sha256);
  if (best && versions[0].evaluation.program && history.best_sha256 != sha256_of(source))
    versions.push_back({{blank_result(lab, machine), {}}, *best});
  const std::optional<Timing> reference = time_beside_reference(lab, versions, {machine, seed, console.progress});
  const std::string change = remember(assignment, versions, reference.has_value());
  Result& result = versions[0].evaluation.result;
  if (result.timing && !reference) result.timing->ratio = {NAN, NAN, NAN};
  fail_if_too_slow(result, lab.slowest_ms);
  const std::string picture = leave_traces(assignment, result);
  console.print(options.json ? bench_json(result, reference)
                             : result_text(result, reference, console.colour) + picture +
                                   (lab.ranked ? change : "This lab is not timed.\n"));
  return exit_code(result);
}

}  // namespace warplab
