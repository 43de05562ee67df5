// The folder through which the server gives a worker its job, and gets the outcome. A Slurm job sees it too.
#pragma once
#include <cstdint>
#include <filesystem>
#include <string>

#include "grader/config/course_rules.h"
#include "grader/student/task.h"

namespace warplab::server {

inline constexpr const char* jobs_name = "jobs";
inline constexpr const char* outcome_name = "outcome.json";
inline constexpr const char* progress_name = "progress.txt";

struct WorkOrder {
  std::int64_t attempt;
  std::string lab;
  CourseFile rules;
  Task task;
  bool needs_gpu;  // the server has one, so the emulator must not stand in for it
};

// Both throw InputError.
void write_order(const std::filesystem::path& folder, const WorkOrder& order);
WorkOrder read_order(const std::filesystem::path& folder);

// For a job that ends with nothing known about the file.
JsonValue outcome_without_verdict(const WorkOrder& order, Verdict instead, const std::string& reason);

}  // namespace warplab::server
