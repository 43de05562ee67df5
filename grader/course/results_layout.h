// Where things lie in a results folder.
#pragma once
#include <fmt/format.h>

#include <climits>
#include <string>

namespace warplab {

inline constexpr const char* seed_name = "secret.seed";
inline constexpr const char* ledger_name = "ledger";
inline constexpr const char* queue_name = "server.sqlite";

// The student's key, unless that cannot be a file's name.
inline std::string file_stem_for(const std::string& student) {
  const bool fits = student.size() + std::string_view(".json").size() <= NAME_MAX && !student.starts_with('.') &&
                    student.find('/') == std::string::npos;
  return fits ? student : fmt::format("{:x}", std::hash<std::string>{}(student));
}

inline std::string feedback_path(const std::string& student) { return "feedback/" + file_stem_for(student) + ".html"; }

inline std::string result_path(const std::string& lab, const std::string& student) {
  return "results/" + lab + "/" + file_stem_for(student) + ".json";
}

}  // namespace warplab
