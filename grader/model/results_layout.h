// Where things lie in a results folder.
#pragma once
#include <filesystem>
#include <string>

namespace warplab {

// The student's key, unless that cannot be a file's name.
std::string file_stem_for(const std::string& student);

// These are kept for an appeal.
inline std::filesystem::path stored_course(const std::filesystem::path& results, const std::string& lab) {
  return results / "graded" / (lab + ".toml");
}
inline std::filesystem::path stored_source(const std::filesystem::path& results, const std::string& lab,
                                           const std::string& student) {
  return results / "graded" / lab / file_stem_for(student);
}

}  // namespace warplab
