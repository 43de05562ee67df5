#include "grader/course/spread.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>

#include "common/text.h"
#include "grader/base/parallel.h"
#include "grader/compile/steps.h"
#include "grader/config/installation.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr double a_month_seconds = 30 * 24 * 3600;
constexpr int most_tasks = 1000;  // Slurm's default limit

// Slurm refuses these beside a --gres for GPUs.
bool asks_for_gpus(const Words& options) {
  return std::any_of(options.begin(), options.end(), [](const std::string& option) {
    return starts_with_any(option, {"--gpus", "-G"});
  });
}

}  // namespace

void spread_over_gpus(const Words& grade, const Words& gpus, StopToken stop) {
  for_each_parallel(gpus.size(), static_cast<int>(gpus.size()), [&](std::size_t index) {
    const Words share{"--share", std::to_string(index), "--shares", std::to_string(gpus.size()), "--beside-others"};
    run_to_end({grade + share, "", {{"CUDA_VISIBLE_DEVICES", gpus[index]}}}, stop, a_month_seconds);
  });
}

Words sbatch_line(const Cluster& cluster, bool needs_gpu) {
  return Words{"sbatch", "--parsable", "--requeue", "--open-mode=append"} +
         (needs_gpu && !asks_for_gpus(cluster.options) ? Words{"--gres=gpu:1"} : Words{}) + cluster.options;
}

void cancel_slurm_jobs(const Words& selection) { run_to_end({Words{"scancel"} + selection}, StopToken(), 10); }

ClusterOutcome spread_over_cluster(const ClusterJob& job, const Cluster& cluster, const Invocation& invocation) {
  const int tasks = std::clamp((job.files + cluster.files_per_task - 1) / cluster.files_per_task, 1, most_tasks);
  const std::string logs = replace_all(job.logs.string(), "%", "%%");
  const Words sbatch = sbatch_line(cluster, job.needs_gpu);
  const Words script = Words{invocation.installation.root / "assets/slurm_task.sh"} + job.grade;
  const Words spread{"--job-name=warplab", fmt::format("--array=0-{}%{}", tasks - 1, cluster.tasks_at_once),
                     "--output=" + logs + "/task-%a.log"};
  const Completed submitted =
      run_to_end({sbatch + spread + script + Words{"--shares", std::to_string(tasks)}}, invocation.stop);
  const std::vector<std::string_view> lines = split(trim(submitted.output), '\n');
  const std::string array = std::to_string(lines.empty() ? 0 : leading_number<long>(lines.back()));
  if (!submitted.succeeded() || array == "0")
    throw GraderError("Slurm took no job: " + to_utf8(trim(submitted.output)));
  invocation.console.progress(
      fmt::format("Slurm job {} has {} tasks; their logs are in {}", array, tasks, job.logs.string()));

  const std::string name = "warplab-after-" + array;
  const fs::path report = job.logs / (name + ".txt");
  const Words gather{"--job-name=" + name, "--wait", "--dependency=afterany:" + array,
                     fmt::format("--output={}/{}.txt", logs, name), fmt::format("--error={}/{}.log", logs, name)};
  Completed gathered;
  try {
    gathered = run_to_end({sbatch + gather + script}, invocation.stop, a_month_seconds);
  } catch (...) {
    cancel_slurm_jobs({"--name=" + name});
    cancel_slurm_jobs({array});
    throw;
  }
  const std::string text = exists(report) ? read_text(report, 256 * mebibyte) : "";
  if (!text.empty() && gathered.status && WIFEXITED(*gathered.status)) return {WEXITSTATUS(*gathered.status), text};
  const fs::path log = job.logs / (name + ".log");
  const std::string said =
      to_utf8(exists(log) ? between(read_file(log), "warplab: ", "\n") : between(gathered.output, "error: ", "\n"));
  throw GraderError(
      fmt::format("the job that ranks the class did not finish{}. Run this again, and it does what is left",
                  said.empty() ? "" : ": " + said));
}

}  // namespace warplab
