// The copy of the kit that students get.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/course/archive.h"
#include "grader/course/course.h"

namespace warplab {

// Students get only their own commands. Gradescope's copy also has those that read a submission.
enum class Audience { students, gradescope };

// Only files of known kinds are taken, so nothing that the instructor has left lying about goes with them.
FileSet student_copy(const Installation& installation, const Course& course,
                     const std::optional<std::filesystem::path>& course_file, Audience audience);

// The same within Gradescope's scripts.
FileSet gradescope_autograder(const Installation& installation, const FileSet& copy);

// Returns the names of the files that someone has changed in the folder since write_student_copy wrote them.
std::vector<std::string> changed_files(const std::filesystem::path& folder, const FileSet& files);

// Replaces or removes only files that are still as an earlier call wrote them. Returns the others.
std::vector<std::string> write_student_copy(const std::filesystem::path& folder, const FileSet& files);

}  // namespace warplab
