#include "grader/judge/evaluate.h"

#include <future>

#include "grader/build/build.h"
#include "grader/emulator/build.h"
#include "grader/intake/read_source.h"
#include "grader/judge/examine.h"
#include "grader/kit/probe.h"

namespace warplab {
namespace {

// Given a program and, for a native one, what the emulator has found.
using Examiner = std::function<Examined(const Program&, const Examined* emulated)>;

struct Examiners {
  Examiner native;
  Examiner emulated;
  bool emulate_beside_gpu;
};

struct Emulation {
  Build built{};
  std::optional<Examined> examined{};
  std::optional<CannotRun> obstacle{};
};

Emulation emulate(const Lab& lab, const Source& source, const Examiner& examiner) {
  Emulation emulation;
  try {
    emulation.built = build_emulated(lab, source);
    if (emulation.built.program) emulation.examined = examiner(*emulation.built.program, nullptr);
  } catch (const CannotRun& obstacle) {
    emulation.obstacle = obstacle;
  }
  return emulation;
}

// Where nvcc has accepted a file, what g++ objects to is the emulator's lack.
void defer_to_nvcc(Emulation& emulation) {
  if (emulation.built.errors.empty()) return;
  const Finding& error = emulation.built.errors.front();
  emulation.obstacle = CannotRun({Kind::unsupported, "the emulator cannot build this file: " + error.message, "",
                                  error.places, Severity::warning});
  emulation.built = {};
}

void conclude(Result& result, Examined examined, const Findings& missing_techniques) {
  settle_warnings(examined.findings);
  result.add(examined.findings);
  if (result.verdict == Verdict::accepted) result.add(missing_techniques);
  result.checks.insert(result.checks.end(), examined.checks.begin(), examined.checks.end());
  result.printed = examined.printed;
}

void conclude_emulated(Result& result, const Emulation& emulation, const Build& native) {
  if (emulation.obstacle) {
    result.findings.push_back(emulation.obstacle->finding);
    return result.leave_undecided(Verdict::not_run, emulation.obstacle->what());
  }
  conclude(result, *emulation.examined, (native.program ? native : emulation.built).missing_techniques);
  result.checks.push_back({"values at the ranked size", Check::Status::skipped,
                           "the emulator checks each launch there, and runs its first and last block"});
  result.checks.push_back({"order between streams", Check::Status::skipped, "the emulator runs all work at once"});
  result.checks.push_back({"timing", Check::Status::skipped, "it needs a GPU"});
  if (!native.program) result.checks.push_back({"nvcc", Check::Status::skipped, "only g++ has compiled the file"});
}

Examined combine(Examined native, const Emulation& emulation) {
  if (emulation.obstacle)
    native.checks.insert(native.checks.begin(), {"emulator", Check::Status::skipped, emulation.obstacle->what()});
  if (!emulation.examined) return native;
  Examined emulated = *emulation.examined;
  const Finding* const error = first_error(emulated.findings);
  if (error != nullptr && error->kind == Kind::timeout && !has_error(native.findings)) {
    emulated = {{}, {{"emulator", Check::Status::skipped, "the file is too slow in it"}}, "", 0};
  }
  native.checks.insert(native.checks.begin(), emulated.checks.begin(), emulated.checks.end());
  native.findings = merge(emulated.findings, native.findings);
  return native;
}

void judge(Evaluation& evaluation, const Lab& lab, const Source& source, const Machine& machine,
           const Examiners& examiners) {
  Result& result = evaluation.result;
  const std::string obstacle = obstacle_to(lab, machine);
  const bool emulating = lab.cuda && machine.emulator && (!obstacle.empty() || examiners.emulate_beside_gpu);
  // Without a GPU, nvcc can still find errors. Another kind of CPU may not even compile the lab.
  const bool native_build = lab.cuda ? !machine.architecture.empty() : obstacle.empty();
  auto building = std::async(std::launch::async, [&] { return native_build ? build(lab, source, machine) : Build{}; });
  Emulation emulation = emulating ? emulate(lab, source, examiners.emulated) : Emulation{};
  const Build native = building.get();
  if (native.program) defer_to_nvcc(emulation);

  const Findings& errors = native_build ? native.errors : emulation.built.errors;
  if (native_build || (emulating && !emulation.obstacle)) result.checks.push_back(Check::of("build", errors));
  if (!errors.empty()) return result.add_build_errors(errors);
  if (!obstacle.empty()) {
    return emulating ? conclude_emulated(result, emulation, native)
                     : result.leave_undecided(Verdict::not_run, obstacle);
  }
  const Examined examined = examiners.native(*native.program, emulation.examined ? &*emulation.examined : nullptr);
  conclude(result, combine(examined, emulation), native.missing_techniques);
  if (result.verdict == Verdict::accepted) evaluation.program = native.program;
}

Evaluation evaluate_with(const Lab& lab, const Source& source, const Machine& machine, const Examiners& examiners) {
  Evaluation evaluation{blank_result(lab, machine), {}};
  evaluation.result.file = source.name;
  evaluation.result.sha256 = sha256_of(source);
  try {
    judge(evaluation, lab, source, machine, examiners);
  } catch (const std::runtime_error& error) {
    evaluation.result.leave_undecided(Verdict::grader_error, error.what());
  }
  return evaluation;
}

}  // namespace

Evaluation evaluate(const Lab& lab, const Source& source, const Machine& machine, const Seed& seed) {
  const auto native = [&](const Program& program, const Examined* emulated) {
    return examine_native(lab, program, seed, emulated);
  };
  const auto emulated = [&](const Program& program, const Examined* /*none*/) {
    return examine_emulated(lab, program, seed);
  };
  return evaluate_with(lab, source, machine, {native, emulated, true});
}

Result evaluate_on(const Lab& lab, const Source& source, const Machine& machine, const FileCase& input,
                   std::optional<Bytes>& output) {
  const auto examiner = [&](const Program& program, const Examined* /*emulated*/) {
    // The emulator takes a few microseconds for each byte of output.
    const double seconds = ranked_case_seconds + 1e-5 * static_cast<double>(input.contents.call().output().bytes());
    Runner runner(lab, program);
    Trial trial = run_trial(runner, lab, input.name, input.contents, seconds);
    if (trial.wrong) trial.faults.push_back(*trial.wrong);
    if (!trial.ended) {
      const std::span<const std::byte> bytes = runner.arena().buffer(input.contents.call().output_index());
      output.emplace(bytes.begin(), bytes.end());
    }
    return Examined{trial.faults, {Check::of("this input", trial.faults)}, runner.close()};
  };
  Result result = evaluate_with(lab, source, machine, {examiner, examiner, false}).result;
  std::erase_if(result.checks, [](const Check& check) { return check.status == Check::Status::skipped; });
  result.checks.push_back({"the lab's own cases", Check::Status::skipped, "warplab check runs them"});
  return result;
}

Result blank_result(const Lab& lab, const Machine& machine) {
  Result result;
  result.lab = lab.name;
  result.device_name = machine.cpu;
  if (!lab.cuda) return result;
  if (machine.emulator && !machine.gpu_obstacle.empty()) {
    result.device = Device::emulated;
    result.fallback = machine.gpu_obstacle;
  } else {
    result.device = Device::gpu;
    result.device_name = machine.gpu.value_or(Gpu{}).name;
  }
  return result;
}

}  // namespace warplab
