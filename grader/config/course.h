// course.toml: what an instructor may change.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/model/lab.h"
#include "grader/model/scoring.h"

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

struct Course {
  std::string title = "warplab";
  Scoring scoring;  // of the labs that have none of their own
  std::vector<Lab> labs;
  std::string time_zone;
  std::optional<std::string> encoding;  // of rosters and zip names that are not Unicode
  std::optional<bool> pseudonyms;       // nothing leaves a results folder as it was
  std::vector<Extension> extensions;
  std::vector<Override> overrides;
  Cluster slurm;
};

struct CourseFile {
  std::string name;  // for messages
  std::string text;
};

// Without a path, that of a students' copy of the kit, or else an empty one. All three throw InputError.
CourseFile course_file(const std::optional<std::filesystem::path>& path = {});
Course parse_course(const CourseFile& file);
inline Course load_course(const std::optional<std::filesystem::path>& path = {}) {
  return parse_course(course_file(path));
}

}  // namespace warplab
