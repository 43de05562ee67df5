#include "grader/author/records.h"

#include <algorithm>

#include "grader/author/ladder.h"
#include "grader/base/parallel.h"
#include "grader/compile/build.h"
#include "grader/compile/peer.h"
#include "grader/compile/read_source.h"
#include "grader/config/labs.h"
#include "grader/machine/probe.h"

namespace warplab {
namespace {

// A solution, a peer or a ceiling.
struct Rung {
  const Lab* lab;
  std::filesystem::path file;
  Record record;
  std::optional<Program> program{};
};

std::vector<Rung> rungs_of(const Lab& lab, const Testbed& testbed) {
  std::vector<Rung> rungs;
  const auto add = [&](const std::filesystem::path& file, Role role) {
    rungs.push_back({&lab, file, {lab.name, file.stem(), role, false, {}, obstacle_to(lab, testbed.machine)}});
  };
  for (const std::filesystem::path& file : sources_in(lab.solutions, lab)) {
    add(file, file == lab.settings.reference ? Role::reference : Role::step);
  }
  if (!lab.peer.file.empty()) add(lab.peer.file, Role::peer);
  add(lab.ceiling, Role::ceiling);
  return rungs;
}

// The tests prove that the solutions pass every case. Here, as for any file, each timed call is checked.
void prepare(Rung& rung, const Testbed& testbed) {
  Record& record = rung.record;
  if (record.absent) return;
  const Lab& lab = *rung.lab;
  const Purpose purpose = record.role == Role::peer      ? Purpose::peer
                          : record.role == Role::ceiling ? Purpose::yardstick
                                                         : Purpose::submission;
  const Build built = build(lab, read_kit_source(lab, rung.file), testbed, purpose);
  rung.program = built.program;
  record.tensor_cores = built.program && built.program->tensor_cores;
  if (built.program) return;
  record.absent = purpose == Purpose::peer ? why_no_peer(lab.peer, built.errors) : built.errors.front().message;
}

void take(Record& record, const Timed& timed) {
  record.timing = timed.timing;
  record.absent = timed.failure ? timed.failure->message : timed.grader_error;
}

void time_rungs(Lab lab, const std::vector<Rung*>& rungs, const TimingContext& context) {
  // No rank hangs on these times, and the long ladders must fit in a few minutes.
  lab.settings.calls = std::max(std::min(lab.settings.calls, 60), lab.settings.calls / 4);
  const auto holder = [&](Role role) {
    return std::find_if(rungs.begin(), rungs.end(), [&](Rung* each) { return each->record.role == role; });
  };
  if (holder(Role::reference) == rungs.end()) throw GraderError("the reference does not build");
  const auto subject = [](const Rung* rung) {
    return ProgramToTime{.build = [=] { return *rung->program; }, .trusted = true};
  };
  ProgramSet programs{subject(*holder(Role::reference))};
  for (const Rung* rung : rungs) {
    const Role role = rung->record.role;
    if (role == Role::ceiling) programs.ceiling = subject(rung);
    if (role == Role::step || role == Role::peer) programs.candidates.push_back(subject(rung));
  }
  StoppingCriterion criterion = stopping_criterion_for(lab, context);
  criterion.repeats_disturbed = false;
  const Times times = measure_programs(lab, programs, criterion, real_rounds(lab, context));
  auto timed = times.candidates.begin();
  for (Rung* rung : rungs) {
    const Role role = rung->record.role;
    take(rung->record, role == Role::reference ? Timed{times.reference}
                       : role == Role::ceiling
                           ? (times.ceiling ? Timed{times.ceiling} : Timed{.grader_error = "it failed"})
                           : *timed++);
  }
}

std::vector<Record> measure_ladder(const Lab& lab, std::vector<Rung>& all_rungs, const TimingContext& context) {
  std::vector<Rung*> built;
  for (Rung& rung : all_rungs) {
    if (rung.lab == &lab && rung.program) built.push_back(&rung);
  }
  try {
    if (!built.empty()) time_rungs(lab, built, context);
  } catch (const GraderError& error) {
    for (Rung* rung : built) rung->record.absent = error.what();
  }
  std::vector<Record> records;
  for (const Rung& rung : all_rungs) {
    if (rung.lab == &lab) records.push_back(rung.record);
  }
  return order_ladder(records);
}

}  // namespace

RecordRun measure_records(const std::vector<Lab>& labs, const TimingContext& context) {
  std::vector<Rung> rungs;
  for (const Lab& lab : labs) {
    for (const Rung& rung : rungs_of(lab, context.testbed)) rungs.push_back(rung);
  }
  context.progress("building the solutions, peers and ceilings");
  for_each_parallel(rungs.size(), context.testbed.machine.cores, [&](std::size_t index) {
    try {
      prepare(rungs[index], context.testbed);
    } catch (const GraderError& error) {
      rungs[index].record.absent = error.what();
    }
  });
  RecordRun run{context.testbed.machine};
  for (const Lab& lab : labs) {
    for (const Record& record : measure_ladder(lab, rungs, context)) run.records.push_back(record);
    for (const Achievement& achievement : achievements_of(lab, run.records)) run.achievements.push_back(achievement);
  }
  return run;
}

}  // namespace warplab
