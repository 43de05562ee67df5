// All of course.toml: its rules, and the dates, exceptions and cluster that only an instructor's commands need.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/config/course_rules.h"
#include "grader/course/time_zones.h"

namespace warplab {

struct Extension {
  std::string student;
  std::string lab;  // empty for all
  Moment deadline;
};

// The outcome of an appeal.
struct Override {
  std::string student;
  std::string lab;
  double score;
  std::string reason;
};

struct Cluster {
  std::vector<std::string> options{};  // for sbatch
  int files_per_task = 25;
  int tasks_at_once = 8;
};

struct Course : CourseRules {
  std::string time_zone{};
  std::optional<std::string> encoding{};  // of rosters and zip names that are not Unicode
  std::optional<bool> pseudonyms{};       // nothing leaves a results folder as it was
  std::vector<Extension> extensions{};
  std::vector<Override> overrides{};
  Cluster slurm{};
};

// Throws InputError.
Course parse_course(const Installation& installation, const CourseFile& file);

}  // namespace warplab
