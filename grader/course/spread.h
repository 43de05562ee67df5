// Has other processes grade shares of a class: one for each GPU, or the tasks of a Slurm job.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "grader/course/course.h"
#include "grader/report/invocation.h"

namespace warplab {

// `grade` is the command line that grades the whole class. What a worker leaves undone is left to the caller.
void spread_over_gpus(const std::vector<std::string>& grade, const std::vector<std::string>& gpus, StopToken stop);

// sbatch with the course's options.
std::vector<std::string> sbatch_line(const Cluster& cluster, bool needs_gpu);
// Takes scancel's arguments, and works after an interrupt too.
void cancel_slurm_jobs(const std::vector<std::string>& selection);

struct ClusterJob {
  std::vector<std::string> grade;
  int files;
  bool needs_gpu;
  std::filesystem::path logs;
};

struct ClusterOutcome {
  int exit_code;
  std::string report;
};

// Submits an array of tasks and then a job that finishes and ranks, and waits for that. Throws GraderError.
ClusterOutcome spread_over_cluster(const ClusterJob& job, const Cluster& cluster, const Invocation& invocation);

}  // namespace warplab
