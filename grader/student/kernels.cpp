#include "grader/student/kernels.h"

#include <fmt/format.h>

#include "grader/check/cases.h"
#include "grader/student/counters_report.h"

namespace warplab {

std::vector<Case> explained_cases(const Lab& lab) {
  if (lab.explained_size.empty()) return {lab.problem->small_cases(lab.settings.parameters, 0).back()};
  return lab.problem->ranked_cases({lab.explained_size, lab.settings.parameters.variants}, 0);
}

KernelProfile profile_kernels(const Lab& lab, const Program& program) {
  const BuildFolder& build_folder = *program.build_folder;
  write_file(build_folder.path(counters_report), "");
  Runner runner(lab, program, {.reports = {counters_report}});
  runner.trace();
  const std::vector<Case> cases = explained_cases(lab);
  for (const Case& each : cases) {
    runner.set_effort(effort_for_whole(each));
    const Trial trial =
        run_trial(runner, lab, each.name, lab.problem->contents_for(each.call, 0), lab.settings.limits.call_seconds);
    if (const Finding* const error = first_error(trial.faults))
      throw GraderError(fmt::format("it fails in case {}: {}", each.name, error->message));
  }
  const std::string report = read_file(build_folder.path(counters_report));
  KernelProfile profile =
      read_counters(report, [&](std::string_view location) { return program.source().place(location); });
  profile.cases = names_of(cases);
  profile.least_bytes = 0;
  for (const Case& each : cases) {
    profile.least_bytes += least_bytes(each.call);
    profile.operations += each.operations;
  }
  add_resources(profile, report, build_folder, program.ptx);
  return profile;
}

std::uint64_t least_bytes(const Call& call) {
  std::uint64_t bytes = 0;
  for (int index = 0; index < call.buffer_count(); ++index) {
    const Buffer& buffer = call.buffer(index);
    const int passes = static_cast<int>(buffer.is_input()) + static_cast<int>(buffer.is_output());
    bytes += passes * buffer.extent.rows * buffer.extent.columns * buffer.element_bytes();
  }
  return bytes;
}

}  // namespace warplab
