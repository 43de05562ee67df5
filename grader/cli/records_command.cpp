#include <algorithm>

#include "common/text.h"
#include "grader/cli/commands.h"
#include "grader/cli/console.h"
#include "grader/grading/records.h"
#include "grader/intake/saved_records.h"
#include "grader/kit/labs.h"
#include "grader/kit/probe.h"
#include "grader/ranking/ladder.h"
#include "grader/report/json.h"
#include "grader/report/ladders.h"

namespace warplab {
namespace {

RecordRun measure(const std::vector<Lab>& labs) {
  const Machine machine = probe_machine(std::any_of(labs.begin(), labs.end(), [](const Lab& lab) { return lab.cuda; }));
  return measure_records(labs, {machine, Seed(), show_progress});
}

RecordRun recall(const std::vector<Lab>& labs, const Options& options) {
  RecordRun run = read_saved_records(*options.from);
  if (!options.lab.empty()) std::erase_if(run.records, [&](const Record& row) { return row.lab != labs[0].name; });
  for (const Lab& lab : labs) {
    for (const Achievement& achievement : achievements_of(lab, run.records)) run.achievements.push_back(achievement);
  }
  return run;
}

}  // namespace

int records_command(const Options& options) {
  std::vector<Lab> labs = load_labs();
  if (!options.lab.empty()) labs = {find_lab(labs, options.lab)};
  std::erase_if(labs, [](const Lab& lab) { return !lab.ranked; });
  if (labs.empty()) throw InputError(options.lab + " is not timed");
  const RecordRun run = options.from ? recall(labs, options) : measure(labs);
  for (const std::string& page : options.pages) write_file(page, with_tables(read_text(page), run));
  if (options.pages.empty()) print(options.json ? records_json(run) : ladders_text(run));
  const auto timed = [](const Record& record) { return record.timing.has_value(); };
  return std::any_of(run.records.begin(), run.records.end(), timed) ? exit_accepted : exit_no_verdict;
}

}  // namespace warplab
