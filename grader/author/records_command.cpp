#include <algorithm>

#include "common/text.h"
#include "grader/author/commands.h"
#include "grader/author/ladder.h"
#include "grader/author/ladders_report.h"
#include "grader/author/records.h"
#include "grader/author/saved_records.h"
#include "grader/config/labs.h"
#include "grader/machine/probe.h"
#include "grader/report/json.h"

namespace warplab {
namespace {

RecordRun measure(const std::vector<Lab>& labs, const Invocation& invocation) {
  const bool needs_gpu = std::any_of(labs.begin(), labs.end(), [](const Lab& lab) { return lab.cuda(); });
  const Testbed testbed = invocation.testbed(needs_gpu ? Probe::cpu_and_gpu : Probe::cpu_only);
  return measure_records(labs, {testbed, Seed(), invocation.console.progress});
}

RecordRun recall(const std::vector<Lab>& labs, const RecordsOptions& options) {
  RecordRun run = read_saved_records(*options.from);
  if (options.lab) std::erase_if(run.records, [&](const Record& row) { return row.lab != labs[0].name; });
  for (const Lab& lab : labs) {
    for (const Achievement& achievement : achievements_of(lab, run.records)) run.achievements.push_back(achievement);
  }
  return run;
}

}  // namespace

ExitCode records_command(const RecordsOptions& options, const Invocation& invocation) {
  const Catalogue catalogue = read_catalogue(invocation.installation);
  std::vector<Lab> labs = options.lab ? std::vector{catalogue.find(*options.lab)} : catalogue.labs;
  std::erase_if(labs, [](const Lab& lab) { return !lab.ranked; });
  if (labs.empty()) throw InputError(options.lab.value_or("every lab") + " is not timed");
  const RecordRun run = options.from ? recall(labs, options) : measure(labs, invocation);
  for (const std::string& page : options.pages) write_file(page, with_tables(read_text(page), run));
  if (options.pages.empty()) invocation.console.print(options.json ? records_json(run) : ladders_text(run));
  const auto timed = [](const Record& record) { return record.timing.has_value(); };
  return std::any_of(run.records.begin(), run.records.end(), timed) ? exit_accepted : exit_no_verdict;
}

}  // namespace warplab
