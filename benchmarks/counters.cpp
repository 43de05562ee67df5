// counters: sets the counts of `explain` beside Nsight Compute's, for each CUDA solution, as a Markdown table.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "common/text.h"
#include "grader/base/parallel.h"
#include "grader/check/trial.h"
#include "grader/compile/build.h"
#include "grader/compile/emulated/build.h"
#include "grader/compile/read_source.h"
#include "grader/compile/steps.h"
#include "grader/config/labs.h"
#include "grader/machine/probe.h"
#include "grader/report/wording.h"
#include "grader/student/kernels.h"

namespace {

using namespace warplab;

constexpr double profile_seconds = 300;

struct Counts {
  std::uint64_t sectors = 0;
  std::uint64_t wavefronts = 0;
  std::uint64_t ideal_wavefronts = 0;
  std::uint64_t divergent = 0;

  std::string conflicts() const {
    return wavefronts == 0
               ? "–"
               : fmt::format("{:.2f}", static_cast<double>(wavefronts) / static_cast<double>(ideal_wavefronts));
  }
};

// In the order of Counts.
const Words metrics{"memory_l2_theoretical_sectors_global", "memory_l1_wavefronts_shared",
                    "memory_l1_wavefronts_shared_ideal", "smsp__sass_branch_targets_threads_divergent.sum"};

Counts emulated_counts(const Lab& lab, const Program& native) {
  Counts counts;
  for (const LineTraffic& line : profile_kernels(lab, linked_for_emulator(lab, native)).lines) {
    (line.global() ? counts.sectors : line.shared() ? counts.wavefronts : counts.divergent) += line.cost;
    if (line.shared()) counts.ideal_wavefronts += line.ideal;
  }
  return counts;
}

// Among the log's messages, each line "…","metric","unit","value" is of one launch.
std::uint64_t total_of(const std::string& metric, const std::string& log) {
  if (!contains(log, '"' + metric + '"')) throw GraderError(fmt::format("ncu gives no {}:\n{}", metric, log));
  std::uint64_t total = 0;
  for (const std::string_view line : split(log, '\n')) {
    if (!contains(line, '"' + metric + '"')) continue;
    const std::string_view value = line.substr(line.rfind(",\"") + 2);
    total += leading_number<std::uint64_t>(replace_all(std::string(value), ",", ""));
  }
  return total;
}

Counts profiled_counts(Lab lab, const Program& built) {
  const std::optional<std::filesystem::path> ncu = find_program("ncu");
  if (!ncu || !built.testbed().machine.gpu) throw GraderError("this needs a GPU, and ncu on the PATH");
  lab.settings.limits.threads = 1000;  // the profiler's count too
  lab.settings.limits.memory_mib = 8192;
  const Program program = with_real_runtime(lab, built);
  const Words tool = Words{*ncu, "--metrics", join(metrics, ",")} +
                     words("--clock-control none --cache-control none --print-units base --csv --log-file counts.csv");
  Runner runner(lab, program, {.transport = Transport::exact, .tool = tool});
  for (const Case& each : explained_cases(lab)) {
    const Trial trial = run_trial(runner, lab, each.name, lab.problem->contents_for(each.call, 0), profile_seconds);
    if (trial.wrong || has_error(trial.faults)) throw GraderError(program.source().name + " fails under ncu");
  }
  runner.close();
  const std::string log = read_file(program.build_folder->path("counts.csv"));
  return {total_of(metrics[0], log), total_of(metrics[1], log), total_of(metrics[2], log), total_of(metrics[3], log)};
}

}  // namespace

// With arguments, it takes only the files whose path has one of them in it.
int main(int count, char** arguments) try {
  const Installation installation = read_installation();
  const Testbed testbed{installation, {}, probe_machine(installation, {}, Probe::cpu_and_gpu)};
  const Machine& machine = testbed.machine;
  const std::vector<Lab> labs = load_labs(installation);
  std::vector<std::pair<const Lab*, std::filesystem::path>> files;
  for (const Lab& lab : labs) {
    if (!lab.cuda() || !lab.ranked) continue;
    for (const std::filesystem::path& file : sources_in(lab.solutions, lab)) {
      const auto is_named = [&](const char* part) { return contains(file.string(), part); };
      if (count == 1 || std::any_of(arguments + 1, arguments + count, is_named)) files.emplace_back(&lab, file);
    }
  }
  Words rows(files.size());
  for_each_parallel(files.size(), machine.cores, [&](std::size_t index) {
    const auto& [lab, file] = files[index];
    const Source source = read_kit_source(*lab, file);
    // Both sides run the PTX of one build.
    const Program program = program_from(*lab, source, testbed, Purpose::submission);
    const Counts ours = emulated_counts(*lab, program);
    const Counts theirs = profiled_counts(*lab, program);
    // ncu counts only jumps as divergent. Unoptimised, no `if` is turned into instructions that some lanes sit out.
    std::string jumps = "–";
    if (ours.divergent != theirs.divergent) {
      Lab jumping = *lab;
      jumping.flags.emplace_back("-Xptxas=-O0");
      jumps = std::to_string(
          profiled_counts(jumping, program_from(jumping, source, testbed, Purpose::submission)).divergent);
    }
    rows[index] = fmt::format("| {}/{} | {} | {} | {} | {} | {} | {} | {} | {} | {} |", lab->name, file.stem().string(),
                              ours.sectors, theirs.sectors, ours.wavefronts, theirs.wavefronts, ours.conflicts(),
                              theirs.conflicts(), ours.divergent, theirs.divergent, jumps);
    std::fprintf(stderr, "%s\n", rows[index].c_str());
  });
  fmt::print(
      "Measured on {}.\n\n| file | sectors | ncu | wavefronts | ncu | wavefronts ÷ ideal | ncu | divergent branches | "
      "ncu | ncu, `-O0` |\n",
      machine_text(machine));
  fmt::print("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n{}\n", join(rows, "\n"));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
