#include <fmt/chrono.h>

#include "common/files.h"
#include "grader/cli/assignment.h"
#include "grader/cli/console.h"
#include "grader/cli/shared.h"
#include "grader/intake/read_source.h"
#include "grader/kit/kit.h"
#include "grader/ranking/ranks.h"
#include "grader/ranking/standings.h"
#include "grader/report/json.h"
#include "grader/report/terminal.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

// A students' copy may lack the reference, or have one that this machine cannot run. Then the ceiling sets the pace.
std::optional<Timing> time_beside_reference(Lab lab, std::vector<Contender>& field, const Setting& setting) {
  const auto hold = [&] {
    std::vector<Contender*> contenders;
    contenders.reserve(field.size());
    for (Contender& contender : field) contenders.push_back(&contender);
    return hold_contest(lab, contenders, setting).reference;
  };
  if (exists(lab.reference) || !kit().handed_out) {
    const std::vector<Contender> before = field;
    std::optional<Timing> reference = hold();
    if (!kit().handed_out || field[0].evaluation.result.verdict != Verdict::grader_error) return reference;
    field = before;
  }
  lab.reference = lab.ceiling;
  hold();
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
std::string remember(const Assignment& assignment, const std::vector<Contender>& field, bool has_reference) {
  const Result& result = field[0].evaluation.result;
  if (!result.timing || !result.timing->held.empty()) return "";
  Journal journal = assignment.journal();
  journal.versions.push_back({result.sha256, fmt::format("{:%F %R}", fmt::localtime(std::time(nullptr))),
                              result.timing->us.median, has_reference ? result.timing->ratio.median : 0});
  std::string text = "This is your best so far.";
  Change change = Change::faster;
  if (const std::optional<Timing>& best = field.back().evaluation.result.timing; best && field.size() > 1) {
    change = change_between(best->ratio, result.timing->ratio,
                            assignment.lab.scoring.tie_factor(assignment.lab.host_pointers));
    text = change_text(change, *best, *result.timing);
  }
  if (change == Change::faster) journal.best_sha256 = result.sha256;
  return journal.keep(assignment.source) && journal.save() ? text + "\n" : "";
}

int show_history(const Assignment& assignment) {
  const Journal journal = assignment.journal();
  std::vector<std::vector<std::string>> rows;
  for (const Version& version : journal.versions) {
    rows.push_back({version.date, duration_text(version.us),
                    version.ratio > 0 ? fmt::format("{:.2f}× the reference's time", version.ratio) : "",
                    journal.folder_of(version.sha256), version.sha256 == journal.best_sha256 ? "best" : ""});
  }
  print(rows.empty() ? "No version has been timed yet.\n" : table_text(rows));
  return exit_accepted;
}

int bring_back_best(const Assignment& assignment) {
  const Journal journal = assignment.journal();
  const std::optional<Source> best = journal.source_of(journal.best_sha256);
  if (!best) throw InputError("bench has kept no version of " + assignment.source.name);
  const auto path_of = [&](const std::string& name) {
    return name == best->main ? assignment.file : assignment.file.parent_path() / name;
  };
  // A header that is about to be replaced may no longer be included.
  Source present = assignment.source;
  for (const auto& [name, text] : best->files) {
    if (exists(path_of(name))) present.files.try_emplace(name, read_file(path_of(name)));
  }
  if (!journal.keep(present))
    throw InputError("cannot keep a copy of " + assignment.source.name + ", so it stays as it is");
  for (const auto& [name, text] : best->files) {
    create_directories(absolute(path_of(name)).parent_path());
    write_file(weakly_canonical(path_of(name)), text);
  }
  print(printable(fmt::format("{} is your best version again. What it held is in {}\n", assignment.source.name,
                              journal.folder_of(sha256_of(present)).string())));
  return exit_accepted;
}

}  // namespace

int bench_command(const Options& options) {
  const Assignment assignment = open_assignment(options);
  if (options.history) return show_history(assignment);
  if (options.best) return bring_back_best(assignment);
  const auto& [lab, file, source] = assignment;
  const Machine machine = machine_for(lab, options);
  const Seed seed;
  std::vector<Contender> field{{evaluate(lab, source, machine, seed), source}};
  // A time from another day cannot tell a gain from noise, so the best version runs again.
  const Journal journal = assignment.journal();
  const std::optional<Source> best = journal.source_of(journal.best_sha256);
  if (best && field[0].evaluation.program && journal.best_sha256 != sha256_of(source))
    field.push_back({{blank_result(lab, machine), {}}, *best});
  const std::optional<Timing> reference = time_beside_reference(lab, field, {machine, seed, show_progress});
  const std::string change = remember(assignment, field, reference.has_value());
  Result& result = field[0].evaluation.result;
  if (result.timing && !reference) result.timing->ratio = {NAN, NAN, NAN};
  fail_if_too_slow(result, lab.slowest_ms);
  const std::string picture = leave_traces(assignment, result);
  print(options.json ? bench_json(result, reference)
                     : result_text(result, reference, wants_colour()) + picture +
                           (lab.ranked ? change : "This lab is not timed.\n"));
  return exit_code(result);
}

}  // namespace warplab
