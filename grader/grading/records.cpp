#include "grader/grading/records.h"

#include <algorithm>

#include "grader/build/build.h"
#include "grader/intake/read_source.h"
#include "grader/kit/labs.h"
#include "grader/kit/probe.h"
#include "grader/system/parallel.h"

namespace warplab {
namespace {

// The tests prove that the solutions pass every case. Here, as for any file, each timed call is checked.
Evaluation prepare(const Lab& lab, const std::filesystem::path& file, const Machine& machine) {
  const Build built =
      build(lab, read_kit_source(lab, file), machine, file == lab.peer ? Purpose::peer : Purpose::submission);
  Evaluation evaluation{blank_result(lab, machine), built.program};
  evaluation.result.add(built.errors);
  return evaluation;
}

std::string why_untimed(const Result& result) {
  const Finding* const error = first_error(result.findings);
  return error == nullptr ? result.reason : error->message;
}

double ratio_of(const Record& record) { return record.timing ? record.timing->ratio.median : 0; }

}  // namespace

std::vector<Record> measure_records(const Lab& lab, const Setting& setting) {
  const std::string obstacle = obstacle_to(lab, setting.machine);
  if (!obstacle.empty()) return {{lab.name, lab.reference.stem(), "reference", {}, obstacle}};
  std::vector<std::filesystem::path> files = sources_in(lab.solutions, lab);
  std::erase(files, lab.reference);
  if (!lab.peer.empty()) files.push_back(lab.peer);
  std::vector<Evaluation> evaluations(files.size());
  std::vector<Evaluation*> field(files.size());
  for_each_parallel(files.size(), setting.machine.cores, [&](std::size_t index) {
    evaluations[index] = prepare(lab, files[index], setting.machine);
    field[index] = &evaluations[index];
  });
  const Yardsticks yardsticks = hold_contest(lab, field, setting);

  std::vector<Record> records{{lab.name, lab.reference.stem(), "reference", yardsticks.reference}};
  for (std::size_t index = 0; index < files.size(); ++index) {
    const Result& result = evaluations[index].result;
    records.push_back({lab.name, files[index].stem(), files[index] == lab.peer ? "peer" : "step", result.timing,
                       why_untimed(result)});
  }
  std::stable_sort(records.begin(), records.end(),
                   [](const Record& left, const Record& right) { return ratio_of(left) > ratio_of(right); });
  records.push_back({lab.name, lab.ceiling.stem(), "ceiling", yardsticks.ceiling});
  for (Record& record : records) {
    if (!record.timing && record.absent.empty()) record.absent = "it could not be timed";
  }
  return records;
}

}  // namespace warplab
