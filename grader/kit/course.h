// course.toml: what an instructor may change.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/model/lab.h"
#include "grader/model/scoring.h"

namespace warplab {

struct Course {
  std::string title = "warplab";
  Scoring scoring;
  std::vector<Lab> labs;
};

// Without a file, the defaults. Throws InputError.
Course load_course(const std::optional<std::filesystem::path>& path = {});

}  // namespace warplab
