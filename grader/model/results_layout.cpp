#include "grader/model/results_layout.h"

#include <fmt/core.h>

#include <climits>

namespace warplab {

std::string file_stem_for(const std::string& student) {
  const bool fits = student.size() + std::string_view(".json").size() <= NAME_MAX && !student.starts_with('.') &&
                    student.find('/') == std::string::npos;
  return fits ? student : fmt::format("{:x}", std::hash<std::string>{}(student));
}

}  // namespace warplab
