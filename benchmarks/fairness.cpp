// fairness LAB [RUNS [FILE]]: ranks twenty copies of a file again and again. Without FILE, they are copies of the lab's
// reference, and the file in slower/ is ranked with them.
// The files are built once, and each run then times them as grade does: in the sandbox, with a new seed.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <span>

#include "common/text.h"
#include "grader/compile/read_source.h"
#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/machine/probe.h"
#include "grader/machine/sandbox.h"
#include "grader/report/wording.h"
#include "grader/timing/ranks.h"
#include "grader/timing/series.h"
#include "grader/timing/side_by_side.h"
#include "grader/timing/statistics.h"

namespace {

using namespace warplab;

constexpr int copies = 20;

CheckedFile checked_file(const Lab& lab, const Source& source, const Testbed& testbed) {
  CheckedFile checked{evaluate(lab, source, testbed, Seed()), source};
  if (!checked.evaluation.program) throw GraderError(source.name + " cannot be timed; see warplab check");
  return checked;
}

// How far a round's ratio typically lies from its file's, as a fraction.
double scatter_of(std::span<const CheckedFile> files) {
  std::vector<double> deviations;
  for (const CheckedFile& file : files) {
    const double usual = typical(file.series, &Round::ratio);
    for (const Round& round : file.series) deviations.push_back(std::abs(round.ratio / usual - 1));
  }
  return median(deviations);
}

struct Outcome {
  bool tied;
  bool behind;
};

// The slower file, if there is one, follows the copies.
Outcome run_once(const Lab& lab, std::vector<CheckedFile> files, const Testbed& testbed) {
  const Scratch folder;
  const Seed seed = Seed::stored_in(folder.path() / "seed");
  const Scoring scoring;
  std::vector<CheckedFile*> checked_files(files.size());
  std::transform(files.begin(), files.end(), checked_files.begin(), [](CheckedFile& each) { return &each; });
  const Clock::time_point start = Clock::now();
  time_side_by_side(lab, checked_files, {testbed, seed, [](const Step& /*step*/) {}}, {.scoring = scoring});
  std::vector<Estimate> ratios;
  std::vector<double> medians;
  std::size_t rounds = 0;
  for (const CheckedFile& each : files) {
    const Result& result = each.evaluation.result;
    if (!result.timing) throw GraderError(explanation(result));
    ratios.push_back(result.timing->ratio);
    medians.push_back(result.timing->ratio.median);
    rounds += each.series.size();
  }
  medians.resize(copies);
  const auto [fastest, slowest] = std::minmax_element(medians.begin(), medians.end());
  const std::vector<int> ranks = rank_ratios(ratios, scoring.tie_factor(lab.host_pointers()));
  const Outcome outcome{std::count(ranks.begin(), ranks.begin() + copies, ranks[0]) == copies,
                        ranks.back() == copies + 1};
  fmt::print("copies {} within {:.2f}%, scatter {:.2f}%; ", outcome.tied ? "tie" : "SPLIT",
             100 * (*slowest / *fastest - 1), 100 * scatter_of(std::span(files).first(copies)));
  if (files.size() > copies) {
    fmt::print("the other {} at {:+.2f}%; ", outcome.behind ? "behind" : "NOT BEHIND",
               100 * (ratios.back().median / median(medians) - 1));
  }
  fmt::print("{} rounds in {:.0f} s\n", rounds, 1e-6 * microseconds_since(start));
  std::fflush(stdout);
  return outcome;
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 2) throw GraderError("usage: fairness LAB [RUNS [FILE]]");
  const Installation installation = read_installation();
  const Lab lab = find_lab(load_labs(installation), arguments[1]);
  const Testbed testbed{
      installation, {}, probe_machine(installation, {}, probe_for(lab)), required_sandbox(installation, {}, {})};
  const bool has_slower = count <= 3;
  const Source copied =
      has_slower ? read_kit_source(lab, lab.settings.reference) : read_source(lab, arguments[3], arguments[3]);
  std::vector<CheckedFile> files(copies, checked_file(lab, copied, testbed));
  if (has_slower) {
    Source slower = read_kit_source(lab, installation.root / "benchmarks/slower" / lab.starter.filename());
    slower.files[copied.name] = copied.files.at(copied.main);  // which it includes
    files.push_back(checked_file(lab, slower, testbed));
  }
  const int runs = count > 2 ? leading_number(arguments[2]) : 20;
  int tied = 0;
  int behind = 0;
  for (int run = 0; run < runs; ++run) {
    const Outcome outcome = run_once(lab, files, testbed);
    tied += outcome.tied ? 1 : 0;
    behind += outcome.behind ? 1 : 0;
  }
  fmt::print("{} on {}: of {} runs, the copies tied in {}{}\n", lab.name, machine_text(testbed.machine), runs, tied,
             has_slower ? fmt::format(" and the other was behind in {}", behind) : "");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
