// export, withdraw, replay and similar.
#include <fmt/format.h>

#include "common/text.h"
#include "grader/config/labs.h"
#include "grader/course/arrival.h"
#include "grader/course/class_text.h"
#include "grader/course/commands.h"
#include "grader/course/export.h"
#include "grader/course/marks.h"
#include "grader/course/results_folder.h"
#include "grader/course/results_layout.h"
#include "grader/course/similarity.h"
#include "grader/course/withdrawal.h"
#include "grader/machine/probe.h"
#include "grader/machine/sandbox.h"
#include "grader/report/json.h"
#include "grader/report/terminal.h"
#include "grader/timing/check_and_time.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

std::string list_text(const std::string& heading, const std::vector<std::string>& lines) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(lines.size());
  for (const std::string& line : lines) rows.push_back({line});
  return rows.empty() ? "" : heading + "\n" + table_text(rows) + "\n";
}

// Those with a file to run.
std::vector<Entry> entries_to_replay(const Semester& semester, const ReplayOptions& options) {
  const std::string student = student_meant(semester, options.student);
  std::vector<Entry> entries;
  for (const Standings& standings : leaderboard_of(semester).labs) {
    if (options.lab && standings.lab != lower_case(*options.lab)) continue;
    std::copy_if(standings.entries.begin(), standings.entries.end(), std::back_inserter(entries),
                 [&](const Entry& entry) { return entry.student == student; });
  }
  if (entries.empty()) throw InputError(fmt::format("{} holds no such result of {}", options.results, student));
  const Entry first = entries.front();
  std::erase_if(entries, [](const Entry& entry) { return !entry.source; });
  if (!entries.empty()) return entries;
  throw InputError(
      first.result.sha256.empty()
          ? fmt::format("no file of {} was run for {}; the verdict was {}", first.name, first.result.lab,
                        name_of(first.result.verdict))
          : fmt::format("{} was lost or changed before the folder had a store; grade it again", first.result.file));
}

std::string comparison(const Result& graded, const Result& result) {
  const std::string text =
      fmt::format("  graded as  {}{}, {}\n", name_of(graded.verdict),
                  graded.timing ? fmt::format(" at {:.2f}× the reference's time", graded.timing->ratio.median) : "",
                  graded.device == Device::emulated ? "in the emulator" : "on " + graded.device_name);
  const char* const inputs = graded.generator == result.generator
                                 ? ""
                                 : "  The inputs differ from those that it was graded on, since an earlier release "
                                   "drew them in another way.\n";
  return text + inputs + (graded.verdict == result.verdict ? "  The verdict stands.\n" : "  The verdict DIFFERS.\n");
}

// True if the entry's result is still the one that the course server made.
bool has_own_seed(const Entry& entry, const Stored& stored) {
  return std::any_of(stored.submissions.begin(), stored.submissions.end(), [&](const Submission& file) {
    return file.receipt && file.receipt->id == entry.receipt && stored.results.contains(file.id) &&
           stored.results.at(file.id).is_from_server();
  });
}

ExitCode replay(const ReplayOptions& options, const Semester& semester, const Entry& entry,
                const Invocation& invocation) {
  const Lab& lab = find_lab(semester.course.labs, entry.result.lab);
  const fs::path folder = options.results;
  Testbed testbed = invocation.testbed(probe_for(lab));
  if (!options.no_sandbox) testbed.sandbox = required_sandbox(invocation.installation, invocation.stop, {folder});
  if (!exists(folder / seed_name)) throw InputError(options.results + " has lost its " + seed_name);
  Seed seed = Seed::stored_in(folder / seed_name);
  if (has_own_seed(entry, semester.stored)) seed = seed.for_attempt(*entry.receipt);
  const TimedFile timed = check_and_time(lab, *entry.source, {testbed, seed, invocation.console.progress});
  invocation.console.print(result_text(timed.result, timed.reference) +
                           printable(comparison(entry.result, timed.result)));
  return exit_code(timed.result);
}

// Reads a results folder, or a download as grade would, but stores nothing.
Semester class_in(const std::string& download, const std::optional<std::string>& roster, const ClassOptions& options,
                  const Invocation& invocation) {
  if (holds_results(download))
    return {invocation.installation, Store(invocation.installation, download, Store::Access::read).load()};
  Stored stored;
  add_arrival(invocation.installation, stored,
              {.download = download,
               .course = options.course,
               .roster = roster,
               .lab = options.lab,
               .encoding = options.encoding,
               .stop = invocation.stop});
  return {invocation.installation, std::move(stored)};
}

}  // namespace

ExitCode export_command(const ExportRequest& options, const Invocation& invocation) {
  const ExportReport report = export_marks(invocation.installation, options);
  invocation.console.print(list_text("No mark yet", report.no_mark) + list_text("Left as it was", report.left) +
                           list_text("Changed", report.changed) + list_text("Please look", report.notes) +
                           printable(fmt::format("Wrote {} with {} marks in '{}'\n", options.output.string(),
                                                 report.marks, report.heading)));
  return exit_accepted;
}

ExitCode withdraw_command(const WithdrawOptions& options, const Invocation& invocation) {
  require_results(options.results);
  ResultsFolder folder(invocation.installation, options.results);
  folder.require_free_outputs({});
  Semester semester = folder.load();
  const Leaderboard before = leaderboard_of(semester);
  const Withdrawn done = withdraw(semester, options);
  Semester changed(invocation.installation, std::move(semester.stored));
  folder.save(changed);
  const Leaderboard after = folder.publish(changed);
  invocation.console.print(
      printable(fmt::format("{} {}\n", options.undo ? "Brought back" : "Withdrew", join(done.files, ", "))) +
      table_text(done.attempts) + changed_scores_text(before, after) + open_marks_text(after) +
      (options.undo ? "" : "\nThe same command with --undo brings it back.\n"));
  return exit_accepted;
}

ExitCode replay_command(const ReplayOptions& options, const Invocation& invocation) {
  require_results(options.results);
  const Semester semester(invocation.installation,
                          Store(invocation.installation, options.results, Store::Access::read).load());
  ExitCode code = exit_accepted;
  for (const Entry& entry : entries_to_replay(semester, options))
    code = std::max(code, replay(options, semester, entry, invocation));
  return code;
}

ExitCode similar_command(const SimilarOptions& options, const Invocation& invocation) {
  const Semester now = class_in(options.submissions.value(), options.roster, options, invocation);
  std::vector<Semester> earlier;
  earlier.reserve(options.previous.size());
  for (const std::string& path : options.previous) {
    try {
      earlier.push_back(class_in(path, {}, options, invocation));
    } catch (const NothingToGrade& empty) {
      invocation.console.print_error(empty.what());  // that class may not have had the lab
    }
  }
  std::vector<const Lab*> labs = now.labs();
  if (options.lab) labs = {&find_lab(now.course.labs, *options.lab)};
  std::vector<SimilarPair> pairs;
  std::vector<std::vector<std::string>> rows{{"lab", "alike", "file", "other file"}};
  for (const Lab* lab : labs) {
    for (const SimilarPair& pair : similar_pairs(*lab, now, earlier, options.least_percent, invocation.stop)) {
      pairs.push_back(pair);
      rows.push_back({pair.lab, fmt::format("{}%", pair.percent), pair.file,
                      pair.other_file + (pair.other_kind == FileOrigin::previous ? " (earlier class)" : "")});
    }
  }
  if (options.json) {
    invocation.console.print(similar_json(pairs));
  } else {
    invocation.console.print(
        pairs.empty() ? fmt::format("No two files are {}% alike.\n", options.least_percent)
                      : table_text(rows) +
                            "\nShort, plain solutions are often alike by chance. Read both files before you judge.\n");
  }
  return exit_accepted;
}

}  // namespace warplab
