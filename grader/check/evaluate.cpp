#include "grader/check/evaluate.h"

#include "common/text.h"
#include "grader/base/background.h"
#include "grader/check/program_checks.h"
#include "grader/compile/build.h"
#include "grader/compile/emulated/build.h"
#include "grader/compile/read_source.h"
#include "grader/machine/probe.h"
#include "grader/machine/toolkit.h"

namespace warplab {
namespace {

// Runs a program's checks. One that runs on hardware is also told what the emulator has found, if that has run.
using Checker = std::function<CheckReport(const Program&, const CheckReport* emulated)>;

struct Checkers {
  Checker native;
  Checker emulated;
  bool emulate_beside_gpu;
};

struct Emulation {
  std::optional<CheckReport> report{};
  std::optional<CannotRun> obstacle{};
};

Emulation emulate_beside_gpu(const Lab& lab, const Program& native, const Checker& checker) try {
  return {.report = checker(linked_for_emulator(lab, native), nullptr)};
} catch (const CannotRun& obstacle) {
  return {.obstacle = obstacle};
}

void conclude(Result& result, CheckReport report, const Findings& missing_techniques) {
  settle_warnings(report.findings);
  result.add(report.findings);
  if (result.verdict == Verdict::accepted) result.add(missing_techniques);
  result.checks.insert(result.checks.end(), report.checks.begin(), report.checks.end());
  result.printed = report.printed;
}

void judge_in_emulator(Evaluation& evaluation, const Lab& lab, const Source& source, const Testbed& testbed,
                       const Checker& checker) {
  Result& result = evaluation.result;
  try {
    const Build built = build_emulated(lab, source, testbed);
    result.checks.push_back(Check::of("build", built.errors));
    if (!built.program) return result.add_build_errors(built.errors);
    conclude(result, checker(*built.program, nullptr), built.missing_techniques);
    if (result.verdict == Verdict::accepted) evaluation.emulated = built.program;
    if (built.program->caveat)
      result.checks.push_back({"the class's architecture", Check::Status::skipped, *built.program->caveat});
  } catch (const CannotRun& obstacle) {
    result.findings.push_back(obstacle.finding);
    return result.leave_undecided(Verdict::not_run, obstacle.what());
  }
  if (lab.ranked) result.checks.push_back({"timing", Check::Status::skipped, "it needs a GPU"});
  if (emulator_compiler(testbed.installation) == CudaCompiler::clang)
    result.checks.push_back({"nvcc", Check::Status::skipped, "only clang has compiled the file"});
}

CheckReport combine(CheckReport native, const Emulation& emulation) {
  if (emulation.obstacle)
    native.checks.insert(native.checks.begin(), {"emulator", Check::Status::skipped, emulation.obstacle->what()});
  if (!emulation.report) return native;
  CheckReport emulated = *emulation.report;
  const Finding* const error = first_error(emulated.findings);
  if (error != nullptr && !overrules_gpu(emulated) && !has_error(native.findings)) {
    const std::string why = "the GPU does not confirm its finding: " + error->message;
    emulated = {{}, {{"emulator", Check::Status::skipped, why}}, "", 0};
  }
  native.checks.insert(native.checks.begin(), emulated.checks.begin(), emulated.checks.end());
  native.findings = merge(emulated.findings, native.findings);
  return native;
}

void judge_natively(Evaluation& evaluation, const Lab& lab, const Source& source, const Testbed& testbed,
                    const Checkers& checkers) {
  Result& result = evaluation.result;
  const bool emulating = lab.cuda() && testbed.use_emulator && checkers.emulate_beside_gpu;
  const Build built = build(lab, source, testbed);
  result.checks.push_back(Check::of("build", built.errors));
  if (!built.program) return result.add_build_errors(built.errors);
  result.tensor_cores = built.program->tensor_cores;
  Program program = *built.program;
  const Emulation emulation = emulating ? emulate_beside_gpu(lab, program, checkers.emulated) : Emulation{};
  const CheckReport report = forwarded_if_possible(
      lab, program, [&] { return checkers.native(program, emulation.report ? &*emulation.report : nullptr); });
  conclude(result, combine(report, emulation), built.missing_techniques);
  if (result.verdict == Verdict::accepted && report.unchecked) {
    add_new(result.findings, report.unchecked->remarks);
    result.leave_undecided(Verdict::not_run, "its values are right, but " + report.unchecked->reason +
                                                 ", so its memory accesses cannot be checked");
  }
  if (result.verdict != Verdict::accepted) return;
  evaluation.program = program;
  if (program.unforwarded && lab.ranked)
    result.checks.push_back({"a time that can be ranked", Check::Status::skipped, why_unranked(*program.unforwarded)});
}

Evaluation evaluate_with(const Lab& lab, const Source& source, const Testbed& testbed, const Checkers& checkers) {
  Evaluation evaluation{blank_result(lab, testbed), {}};
  evaluation.result.file = source.name;
  evaluation.result.sha256 = sha256_of(source);
  try {
    const std::optional<std::string> obstacle = obstacle_to(lab, testbed.machine);
    if (!obstacle) {
      judge_natively(evaluation, lab, source, testbed, checkers);
    } else if (evaluation.result.device == Device::emulated) {
      judge_in_emulator(evaluation, lab, source, testbed, checkers.emulated);
    } else {
      evaluation.result.leave_undecided(Verdict::not_run, *obstacle);
    }
  } catch (const std::exception& error) {
    evaluation.result.leave_undecided(Verdict::grader_error, error.what());
  }
  return evaluation;
}

}  // namespace

Evaluation evaluate(const Lab& lab, const Source& source, const Testbed& testbed, const Seed& seed, Company company,
                    Depth depth) {
  // Such a GPU takes one process at a time.
  if (lab.cuda() && testbed.machine.gpu && testbed.machine.gpu->exclusive) company = Company::among_others;
  const bool on_hardware = !obstacle_to(lab, testbed.machine);
  std::optional<Background> answers;
  std::optional<Background> sanitizer_trial;
  if (company == Company::alone)
    answers.emplace(testbed.stop, [&](StopToken stop) { work_out_answers(lab, seed, {.ranked = on_hardware}, stop); });
  if (company == Company::alone && on_hardware) {
    if (lab.cuda()) sanitizer_trial.emplace(testbed.stop, [&](StopToken /*stop*/) { testbed.compute_sanitizer(); });
    if (!lab.host_pointers()) {
      testbed.gpu_pool->start_ahead(testbed, {});
      start_sanitizers_ahead(lab, testbed, testbed.use_emulator ? Emulator::has_run : Emulator::has_not_run);
    }
  }
  const auto native = [&](const Program& program, const CheckReport* emulated) {
    return check_native(lab, program, seed, emulated, company);
  };
  const auto emulated = [&](const Program& program, const CheckReport* /*none*/) {
    Plan plan = emulated_plan;
    plan.middle = plan.ranked = !on_hardware;
    plan.depth = depth;
    return check_emulated(lab, program, seed, plan, company);
  };
  return evaluate_with(lab, source, testbed, {native, emulated, true});
}

Result evaluate_on(const Lab& lab, const Source& source, const Testbed& testbed, const FileCase& input,
                   std::optional<Bytes>& output) {
  const auto checker = [&](const Program& program, const CheckReport* /*emulated*/) {
    const std::optional<Lease> lease = lease_for_check(lab, program);
    Runner runner(lab, program);
    runner.set_effort(effort_for_whole({input.name, input.contents.call()}));
    Trial trial = run_trial(runner, lab, input.name, input.contents, lab.settings.limits.call_seconds);
    if (trial.wrong) trial.faults.push_back(*trial.wrong);
    if (!trial.ended) {
      const std::span<const std::byte> bytes = runner.arena().buffer(input.contents.call().output_index());
      output.emplace(bytes.begin(), bytes.end());
    }
    return CheckReport{trial.faults, {Check::of("this input", trial.faults)}, runner.close()};
  };
  Result result = evaluate_with(lab, source, testbed, {checker, checker, false}).result;
  std::erase_if(result.checks, [](const Check& check) { return check.status == Check::Status::skipped; });
  result.checks.push_back({"the lab's own cases", Check::Status::skipped, "warplab check runs them"});
  return result;
}

Result blank_result(const Lab& lab, const Testbed& testbed) {
  const Machine& machine = testbed.machine;
  Result result;
  result.lab = lab.name;
  result.device_name = machine.cpu;
  result.sandbox = testbed.sandbox != nullptr;
  result.ranked = lab.ranked;
  result.generator = generator_version;
  const bool clang = lab.cuda() && machine.clang && machine.gpu_obstacle;
  const bool nvcc = lab.cuda() && !clang && testbed.installation.has_toolkit();
  if (clang) result.compiler = "clang " + std::to_string(machine.clang->version) + " with ";
  if (nvcc) result.compiler = "nvcc " + testbed.installation.toolkit_release + " with ";
  result.compiler += machine.compiler.value_or("");
  if (nvcc || !lab.cuda()) result.flags = join(compile_flags(lab, testbed), " ");
  if (!lab.cuda()) return result;
  if (testbed.use_emulator && machine.gpu_obstacle) {
    result.device = Device::emulated;
    if (machine.gpu_sought) result.fallback = machine.gpu_obstacle->why;
  } else {
    result.device = Device::gpu;
    const Gpu gpu = machine.gpu.value_or(Gpu{});
    result.device_name = gpu.name;
    if (machine.gpu) result.driver = trim(gpu.driver + " for CUDA " + cuda_version_text(gpu.driver_cuda));
  }
  return result;
}

}  // namespace warplab
