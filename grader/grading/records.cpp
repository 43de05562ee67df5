#include "grader/grading/records.h"

#include <algorithm>

#include "grader/build/build.h"
#include "grader/build/peer.h"
#include "grader/intake/read_source.h"
#include "grader/kit/labs.h"
#include "grader/kit/probe.h"
#include "grader/ranking/ladder.h"
#include "grader/system/parallel.h"

namespace warplab {
namespace {

struct Entrant {
  const Lab* lab;
  std::filesystem::path file;
  Record record;
  std::optional<Program> program{};
};

std::vector<Entrant> entrants_of(const Lab& lab, const Machine& machine) {
  std::vector<Entrant> entrants;
  const auto add = [&](const std::filesystem::path& file, Role role) {
    entrants.push_back({&lab, file, {lab.name, file.stem(), role, false, {}, obstacle_to(lab, machine)}});
  };
  for (const std::filesystem::path& file : sources_in(lab.solutions, lab)) {
    add(file, file == lab.reference ? Role::reference : Role::step);
  }
  if (!lab.peer.file.empty()) add(lab.peer.file, Role::peer);
  add(lab.ceiling, Role::ceiling);
  return entrants;
}

// The tests prove that the solutions pass every case. Here, as for any file, each timed call is checked.
void prepare(Entrant& entrant, const Machine& machine) {
  Record& record = entrant.record;
  if (!record.absent.empty()) return;
  const Lab& lab = *entrant.lab;
  const Purpose purpose = record.role == Role::peer      ? Purpose::peer
                          : record.role == Role::ceiling ? Purpose::yardstick
                                                         : Purpose::submission;
  const Build built = build(lab, read_kit_source(lab, entrant.file), machine, purpose);
  entrant.program = built.program;
  record.tensor_cores = built.tensor_cores;
  if (built.program) return;
  record.absent = purpose == Purpose::peer ? why_no_peer(lab.peer, built.errors) : built.errors.front().message;
}

void take(Record& record, const Timed& timed) {
  record.timing = timed.timing;
  record.absent = timed.failure ? timed.failure->message : timed.grader_error;
}

void time_entrants(Lab lab, const std::vector<Entrant*>& entrants, const Setting& setting) {
  // No rank hangs on these times, and the long ladders must fit in a few minutes.
  lab.calls = std::max(std::min(lab.calls, 60), lab.calls / 4);
  const auto holder = [&](Role role) {
    return std::find_if(entrants.begin(), entrants.end(), [&](Entrant* each) { return each->record.role == role; });
  };
  if (holder(Role::reference) == entrants.end()) throw GraderError("the reference does not build");
  Field field{*(*holder(Role::reference))->program};
  for (const Entrant* entrant : entrants) {
    const Role role = entrant->record.role;
    if (role == Role::ceiling) field.ceiling = entrant->program;
    if (role == Role::step || role == Role::peer) field.contestants.push_back(*entrant->program);
  }
  const Times times = time_field(lab, field, setting.machine, setting.seed, referee_for(lab, setting.progress));
  auto timed = times.contestants.begin();
  for (Entrant* entrant : entrants) {
    const Role role = entrant->record.role;
    take(entrant->record, role == Role::reference ? Timed{times.reference}
                          : role == Role::ceiling ? Timed{times.ceiling, {}, times.ceiling ? "" : "it failed"}
                                                  : *timed++);
  }
}

std::vector<Record> climb(const Lab& lab, std::vector<Entrant>& everyone, const Setting& setting) {
  std::vector<Entrant*> built;
  for (Entrant& entrant : everyone) {
    if (entrant.lab == &lab && entrant.program) built.push_back(&entrant);
  }
  try {
    if (!built.empty()) time_entrants(lab, built, setting);
  } catch (const GraderError& error) {
    for (Entrant* entrant : built) entrant->record.absent = error.what();
  }
  std::vector<Record> records;
  for (const Entrant& entrant : everyone) {
    if (entrant.lab == &lab) records.push_back(entrant.record);
  }
  return order_ladder(records);
}

}  // namespace

RecordRun measure_records(const std::vector<Lab>& labs, const Setting& setting) {
  std::vector<Entrant> entrants;
  for (const Lab& lab : labs) {
    for (const Entrant& entrant : entrants_of(lab, setting.machine)) entrants.push_back(entrant);
  }
  setting.progress("building the solutions, peers and ceilings");
  for_each_parallel(entrants.size(), setting.machine.cores, [&](std::size_t index) {
    try {
      prepare(entrants[index], setting.machine);
    } catch (const GraderError& error) {
      entrants[index].record.absent = error.what();
    }
  });
  RecordRun run{setting.machine};
  for (const Lab& lab : labs) {
    for (const Record& record : climb(lab, entrants, setting)) run.records.push_back(record);
    for (const Achievement& achievement : achievements_of(lab, run.records)) run.achievements.push_back(achievement);
  }
  return run;
}

}  // namespace warplab
