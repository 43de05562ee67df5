#include "grader/student/sweep.h"

#include <fmt/format.h>

#include "grader/base/parallel.h"
#include "grader/check/evaluate.h"
#include "grader/check/program_checks.h"
#include "grader/compile/build.h"
#include "grader/compile/read_source.h"
#include "grader/config/labs.h"
#include "grader/timing/quick_timing.h"

namespace warplab {
namespace {

Program with_shape(Program program, const std::string& shape) {
  program.block_shape = shape == own_shape ? "" : shape;
  return program;
}

std::optional<Finding> fault_in(Findings findings) {
  settle_warnings(findings);
  const Finding* const error = first_error(findings);
  return error == nullptr ? std::nullopt : std::optional(*error);
}

// What the emulator cannot run is the point's fault here, so that the other points are still tried.
CaseReport try_cases(const Lab& lab, const Program& program, const Seed& seed, Plan plan) try {
  plan.middle = plan.diagnose = false;
  plan.patience = emulated_plan.patience;
  const std::optional<Lease> lease = lease_for_check(lab, program);
  Runner runner(lab, program);
  return run_cases(runner, lab, seed, plan);
} catch (CannotRun& obstacle) {
  obstacle.finding.severity = Severity::error;
  return {{obstacle.finding}};
}

SweepPoint try_size(const Lab& lab, const Program& program, const Seed& seed, const std::string& shape) {
  const CaseReport report = try_cases(lab, program, seed, {.small_cases = 0});
  SweepPoint point{shape, fault_in(report.findings)};
  if (!report.ranked.whole())
    point.compared = report.ranked.compared > 0 ? SweepPoint::Compared::a_sample : SweepPoint::Compared::nothing;
  try {
    if (!point.fault && !program.emulated) point.us = time_quickly(lab, program, seed);
  } catch (const RunnerEnded& ended) {
    point.fault = ended.finding;
  }
  return point;
}

void add_cpu_times(Sweep& swept, const std::vector<Lab>& sized, const Testbed& testbed, const Seed& seed) {
  const Lab lab = on_one_core(sized.front());
  const Build built =
      exists(lab.one_core) ? build(lab, read_kit_source(lab, lab.one_core), testbed, Purpose::yardstick) : Build{};
  for (std::size_t index = 0; index < sized.size(); ++index) {
    SweepSize& size = swept.sizes[index];
    try {
      if (built.program) {
        size.cpu_us = time_quickly(on_one_core(sized[index]), *built.program, seed).median;
      } else {
        size.why_no_cpu = built.errors.empty() ? "this lab has no code for it" : "its code does not build here";
      }
    } catch (const RunnerEnded& ended) {
      size.why_no_cpu = ended.finding.message;
    }
  }
}

}  // namespace

std::vector<Lab> at_swept_sizes(const Lab& lab) {
  if (lab.sweep.sizes.empty()) return {lab};
  std::vector<Lab> sized;
  for (const int size : lab.sweep.sizes) {
    for (auto& dimension : sized.emplace_back(lab).settings.parameters.size) dimension.second = size;
    if (const auto objection = objection_to_size(sized.back()))
      throw InputError(fmt::format("the size {} {}", size, *objection));
  }
  return sized;
}

bool ignores_shape(const Lab& lab, Program program, const Seed& seed) {
  const Case largest = lab.problem->small_cases(lab.settings.parameters, 0).back();
  const std::optional<Lease> lease = lease_for_check(lab, program);
  const auto threads_given = [&](const char* shape) {
    program.block_shape = shape;
    Runner runner(lab, program);
    runner.set_effort(effort_for_whole(largest));
    run_trial(runner, lab, largest.name, lab.problem->contents_for(largest.call, seed.key("shapes")),
              lab.settings.limits.call_seconds);
    return runner.block_threads();
  };
  // Nothing is counted when the call fails, or when it launches without <<< >>>.
  const std::uint32_t threads = threads_given("32x1");
  return threads != 0 && threads == threads_given("64x2");
}

Sweep sweep(const std::vector<Lab>& sized, const Program& program, const Testbed& testbed, const Seed& seed,
            const Progress& progress) {
  const Lab& lab = sized.front();  // the small cases are the same at every size
  const std::vector<std::string>& shapes = lab.sweep.shapes;
  Sweep swept{lab.name, program.emulated ? std::nullopt : std::optional(blank_result(lab, testbed).device_name),
              testbed.machine.cpu};
  for (const Lab& each : sized)
    swept.sizes.push_back(
        {names_of(each.problem->ranked_cases(each.settings.parameters, 0)), std::vector<SweepPoint>(shapes.size())});
  for_each_parallel(shapes.size(), program.emulated ? testbed.machine.cores : 1, [&](std::size_t row) {
    const std::string& shape = shapes[row];
    progress(fmt::format("shape {} of {}", row + 1, shapes.size()));
    const Program shaped = with_shape(program, shape);
    const Plan small{.repeated_cases = 0, .ranked = false};
    const auto fault = shape == own_shape ? std::nullopt : fault_in(try_cases(lab, shaped, seed, small).findings);
    for (std::size_t index = 0; index < sized.size(); ++index)
      swept.sizes[index].points[row] = fault ? SweepPoint{shape, fault} : try_size(sized[index], shaped, seed, shape);
  });
  progress("timing plain loops on the CPU");
  add_cpu_times(swept, sized, testbed, seed);
  return swept;
}

}  // namespace warplab
