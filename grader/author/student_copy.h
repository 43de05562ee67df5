// The copy of the kit that students get.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/base/archive.h"
#include "grader/config/course.h"

namespace warplab {

// Only files of known kinds are taken, so nothing that the instructor has left lying about goes with them.
FileSet student_copy(const Course& course, const std::optional<std::filesystem::path>& course_file);

// The same within Gradescope's scripts.
FileSet gradescope_autograder(const FileSet& copy);

// Those of the files that the folder holds in another form than an earlier write_student_copy gave them.
std::vector<std::string> changed_files(const std::filesystem::path& folder, const FileSet& files);

// Replaces or removes only files that are still as an earlier call wrote them. Returns the others.
std::vector<std::string> write_student_copy(const std::filesystem::path& folder, const FileSet& files);

}  // namespace warplab
