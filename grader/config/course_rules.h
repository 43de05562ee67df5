// The part of course.toml that decides how a file is checked and scored. course/course.h reads the rest.
// Everything here throws InputError.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/config/installation.h"
#include "grader/config/labs.h"
#include "grader/config/toml_table.h"
#include "grader/model/lab.h"

namespace warplab {

// The names are those of [server] in course.toml.
struct ServerRules {
  std::optional<std::string> url{};  // where students reach it
  int benches_per_hour = 30;
  int hand_ins_per_hour = 20;
  int freeze_minutes = 0;  // before each lab's deadline
};

// Its labs and faults are those that are assigned.
struct CourseRules : Catalogue {
  std::string title;
  Scoring scoring;                            // of the labs that have none of their own
  std::vector<std::string> known_labs{};      // assigned or not
  std::optional<std::string> architecture{};  // of the class's GPUs, such as sm_86
  ServerRules server{};
};

struct CourseFile {
  std::string name;  // for messages
  std::string text;
};

// Without a path, returns the course.toml of a students' copy, or else an empty one.
CourseFile course_file(const Installation& installation, const std::optional<std::filesystem::path>& path = {});

CourseRules read_course_rules(const Installation& installation, const Table& table);
CourseRules load_course_rules(const Installation& installation, const std::optional<std::filesystem::path>& path = {});

// Refuses the table's key unless `name` is one of the labs.
void require_lab(const Table& table, const std::string& key, const std::string& name,
                 const std::vector<std::string>& labs);

}  // namespace warplab
