// export, replay and similar.
#include <fmt/core.h>

#include "common/text.h"
#include "grader/cli/console.h"
#include "grader/cli/shared.h"
#include "grader/grading/class.h"
#include "grader/grading/similarity.h"
#include "grader/kit/course.h"
#include "grader/kit/labs.h"
#include "grader/kit/probe.h"
#include "grader/model/results_layout.h"
#include "grader/ranking/standings.h"
#include "grader/report/filled_gradebook.h"
#include "grader/report/json.h"
#include "grader/report/terminal.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

std::vector<SavedEntry> entries_of_student(const Options& options) {
  std::vector<SavedEntry> entries = read_saved_entries(options.results, options.lab);
  std::vector<Person> people;
  std::set<std::string> seen;
  for (const SavedEntry& entry : entries) {
    if (seen.insert(entry.student).second)
      people.push_back({entry.student, {"", entry.student, entry.name, entry.sender.email}});
  }
  std::vector<std::string> keys;
  const Roster::Match match = Roster(people).find({"", options.student, options.student});
  for (const std::size_t person : match.people) keys.push_back(people[person].key);
  if (keys.size() != 1) {
    throw InputError(keys.empty() ? fmt::format("{} has no student named '{}'", options.results, options.student)
                                  : fmt::format("'{}' could be {}", options.student, join(keys, " or ")));
  }
  std::erase_if(entries, [&](const SavedEntry& entry) { return entry.student != keys[0]; });
  const auto is_missing = [](const SavedEntry& entry) { return entry.verdict == name_of(Verdict::missing); };
  if (!std::all_of(entries.begin(), entries.end(), is_missing)) std::erase_if(entries, is_missing);
  return entries;
}

std::string comparison(const SavedEntry& entry, const SavedFile& saved, const Result& result) {
  std::string text = fmt::format("  graded as  {}{}, {}\n", entry.verdict,
                                 saved.ratio ? fmt::format(" at {:.2f}× the reference's time", *saved.ratio) : "",
                                 saved.device == "emulated" ? "in the emulator" : "on " + saved.device_name);
  return text + (entry.verdict == name_of(result.verdict) ? "  The verdict stands.\n" : "  The verdict DIFFERS.\n");
}

int replay(const Options& options, const SavedEntry& entry) {
  const fs::path folder = options.results;
  const SavedFile saved = read_saved_file(folder, entry);
  Lab lab = find_lab(load_course(stored_course(folder, entry.lab)).labs, entry.lab);
  lab.sandbox = sandbox_for_strangers(options, {folder});
  if (!exists(folder / "secret.seed")) throw InputError(options.results + " has lost its secret.seed");
  const Seed seed = Seed::stored_in(folder / "secret.seed");
  const Machine machine = probe_machine(lab.cuda);
  Contender contender{evaluate(lab, saved.source, machine, seed), saved.source};
  const std::optional<Timing> reference = hold_contest(lab, {&contender}, {machine, seed, show_progress}).reference;
  Result& result = contender.evaluation.result;
  fail_if_too_slow(result, lab.slowest_ms);
  print(result_text(result, reference) + printable(comparison(entry, saved, result)));
  return exit_code(result);
}

}  // namespace

int export_command(const Options& options) {
  const std::vector<SavedEntry> entries = read_saved_entries(options.results, options.lab);
  std::set<std::string> labs;
  for (const SavedEntry& entry : entries) labs.insert(entry.lab);
  if (labs.size() > 1 && !options.sum) {
    throw InputError(fmt::format("{} holds {}; choose one with --lab, or add them up with --sum", options.results,
                                 join({labs.begin(), labs.end()}, ", ")));
  }
  const Gradebook gradebook = read_gradebook(options.gradebook);
  const std::size_t column = column_named(gradebook, options.column);
  require_output_path(options.output, options.gradebook);
  const FilledGradebook filled = fill_gradebook(gradebook, column, entries);
  if (filled.marks == 0)
    throw InputError(fmt::format("no row of {} gets a mark: {}", options.gradebook, filled.notes.front()));
  write_file(options.output, filled.bytes);
  std::vector<std::vector<std::string>> notes;
  notes.reserve(filled.notes.size());
  for (const std::string& note : filled.notes) notes.push_back({note});
  print(printable(fmt::format("Wrote {} with {} marks in '{}'\n", options.output, filled.marks,
                              gradebook.sheet.at(0, column))) +
        table_text(notes));
  return exit_accepted;
}

int replay_command(const Options& options) {
  int code = exit_accepted;
  for (const SavedEntry& entry : entries_of_student(options)) code = std::max(code, replay(options, entry));
  return code;
}

int similar_command(const Options& options) {
  const Course course = load_course(options.course);
  const Lab* const only = options.lab.empty() ? nullptr : &find_lab(course.labs, options.lab);
  const Submissions now = find_submissions(options.submissions, course.labs, only, roster_of(options));
  std::vector<Submissions> earlier;
  earlier.reserve(options.previous.size());
  for (const std::string& path : options.previous) earlier.push_back(find_submissions(path, course.labs, only));
  const std::vector<const Lab*> labs = labs_handed_in(course, now);
  if (labs.empty()) throw InputError(options.submissions + " holds no file whose lab can be told; try --lab");
  std::vector<SimilarPair> pairs;
  std::vector<std::vector<std::string>> rows{{"lab", "alike", "file", "other file"}};
  for (const Lab* lab : labs) {
    for (const SimilarPair& pair : similar_pairs(*lab, now, earlier, options.least_percent)) {
      pairs.push_back(pair);
      rows.push_back({pair.lab, fmt::format("{}%", pair.percent), pair.file,
                      pair.other_file + (pair.other_kind == "previous" ? " (earlier class)" : "")});
    }
  }
  if (options.json) {
    print(similar_json(pairs));
  } else {
    print(pairs.empty()
              ? fmt::format("No two files are {}% alike.\n", options.least_percent)
              : table_text(rows) +
                    "\nShort, plain solutions are often alike by chance. Read both files before you judge.\n");
  }
  return exit_accepted;
}

}  // namespace warplab
