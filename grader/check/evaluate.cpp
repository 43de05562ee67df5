#include "grader/check/evaluate.h"

#include <future>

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
  Build built{};
  std::optional<CheckReport> report{};
  std::optional<CannotRun> obstacle{};
};

Emulation emulate(const Lab& lab, const Source& source, const Testbed& testbed, const Checker& checker) {
  Emulation emulation;
  try {
    emulation.built = build_emulated(lab, source, testbed);
    if (emulation.built.program) emulation.report = checker(*emulation.built.program, nullptr);
  } catch (const CannotRun& obstacle) {
    emulation.obstacle = obstacle;
  }
  return emulation;
}

// If nvcc accepts a file that the emulator cannot build, the fault is the emulator's and not the student's.
void defer_to_nvcc(Emulation& emulation) {
  if (emulation.built.errors.empty()) return;
  const Finding& error = emulation.built.errors.front();
  emulation.obstacle = CannotRun({Kind::unsupported, "the emulator cannot build this file: " + error.message, "",
                                  error.places, Severity::warning});
  emulation.built = {};
}

void conclude(Result& result, CheckReport report, const Findings& missing_techniques) {
  settle_warnings(report.findings);
  result.add(report.findings);
  if (result.verdict == Verdict::accepted) result.add(missing_techniques);
  result.checks.insert(result.checks.end(), report.checks.begin(), report.checks.end());
  result.printed = report.printed;
}

void judge_in_emulator(Result& result, const Lab& lab, const Source& source, const Testbed& testbed,
                       const Checker& checker) {
  // Without a GPU, nvcc can still find errors.
  const bool has_nvcc = testbed.machine.toolkit.has_value();
  auto compiling =
      std::async(std::launch::async, [&] { return has_nvcc ? nvcc_errors(lab, source, testbed) : Findings{}; });
  Emulation emulation = emulate(lab, source, testbed, checker);
  Findings errors = compiling.get();
  if (errors.empty() && !emulation.report) {
    errors = has_nvcc ? build(lab, source, testbed).errors : emulation.built.errors;
    if (errors.empty()) defer_to_nvcc(emulation);
  }
  if (has_nvcc || !emulation.obstacle) result.checks.push_back(Check::of("build", errors));
  if (!errors.empty()) return result.add_build_errors(errors);
  if (emulation.obstacle) {
    result.findings.push_back(emulation.obstacle->finding);
    return result.leave_undecided(Verdict::not_run, emulation.obstacle->what());
  }
  conclude(result, *emulation.report, emulation.built.missing_techniques);
  result.checks.push_back(
      {"values at the ranked size", Check::Status::skipped,
       "there the emulator checks each launch, and runs only its first and last block, up to a limit"});
  result.checks.push_back({"order between streams", Check::Status::skipped, "the emulator runs all work at once"});
  if (lab.ranked) result.checks.push_back({"timing", Check::Status::skipped, "it needs a GPU"});
  if (!has_nvcc) result.checks.push_back({"nvcc", Check::Status::skipped, "only g++ has compiled the file"});
}

CheckReport combine(CheckReport native, const Emulation& emulation) {
  if (emulation.obstacle)
    native.checks.insert(native.checks.begin(), {"emulator", Check::Status::skipped, emulation.obstacle->what()});
  if (!emulation.report) return native;
  CheckReport emulated = *emulation.report;
  const Finding* const error = first_error(emulated.findings);
  if (error != nullptr && !overrules_gpu(emulated) && !has_error(native.findings)) {
    const bool slow = error->kind == Kind::timeout;
    const std::string why =
        slow ? "the file is too slow in it" : "the GPU does not confirm its finding: " + error->message;
    emulated = {{}, {{"emulator", Check::Status::skipped, why, slow}}, "", 0};
  }
  native.checks.insert(native.checks.begin(), emulated.checks.begin(), emulated.checks.end());
  native.findings = merge(emulated.findings, native.findings);
  return native;
}

void judge_natively(Evaluation& evaluation, const Lab& lab, const Source& source, const Testbed& testbed,
                    const Checkers& checkers) {
  Result& result = evaluation.result;
  const bool emulating = lab.cuda() && testbed.use_emulator && checkers.emulate_beside_gpu;
  auto building = std::async(std::launch::async, [&] { return build(lab, source, testbed); });
  Emulation emulation = emulating ? emulate(lab, source, testbed, checkers.emulated) : Emulation{};
  const Build built = building.get();
  result.checks.push_back(Check::of("build", built.errors));
  if (!built.program) return result.add_build_errors(built.errors);
  result.tensor_cores = built.program->tensor_cores;
  defer_to_nvcc(emulation);
  Program program = *built.program;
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
      judge_in_emulator(evaluation.result, lab, source, testbed, checkers.emulated);
    } else {
      evaluation.result.leave_undecided(Verdict::not_run, *obstacle);
    }
  } catch (const std::exception& error) {
    evaluation.result.leave_undecided(Verdict::grader_error, error.what());
  }
  return evaluation;
}

}  // namespace

Evaluation evaluate(const Lab& lab, const Source& source, const Testbed& testbed, const Seed& seed, Company company) {
  // Such a GPU takes one process at a time.
  if (lab.cuda() && testbed.machine.gpu && testbed.machine.gpu->exclusive) company = Company::among_others;
  std::optional<Background> answers;
  std::optional<Background> sanitizer_trial;
  if (company == Company::alone && !obstacle_to(lab, testbed.machine)) {
    answers.emplace(testbed.stop, [&](StopToken stop) { work_out_answers(lab, seed, stop); });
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
    return check_emulated(lab, program, seed);
  };
  return evaluate_with(lab, source, testbed, {native, emulated, true});
}

Result evaluate_on(const Lab& lab, const Source& source, const Testbed& testbed, const FileCase& input,
                   std::optional<Bytes>& output) {
  const auto checker = [&](const Program& program, const CheckReport* /*emulated*/) {
    // The emulator takes a few microseconds for each byte of output.
    const double seconds =
        lab.settings.limits.call_seconds + 1e-5 * static_cast<double>(input.contents.call().output().bytes());
    Runner runner(lab, program);
    Trial trial = run_trial(runner, lab, input.name, input.contents, seconds);
    if (trial.wrong) trial.faults.push_back(*trial.wrong);
    if (!trial.ended) {
      const std::span<const std::byte> bytes = runner.arena().buffer(input.contents.call().output_index());
      output.emplace(bytes.begin(), bytes.end());
    }
    if (!has_error(trial.faults)) runner.release_gpu();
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
  const bool nvcc = lab.cuda() && machine.toolkit;
  result.compiler = (nvcc ? "nvcc " + *machine.toolkit + " with " : "") + machine.compiler.value_or("");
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
