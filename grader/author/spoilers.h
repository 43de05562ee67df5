// What must not be in a students' copy: an answer, or anything about a student.
#pragma once
#include <filesystem>
#include <optional>

#include "grader/base/progress.h"
#include "grader/course/archive.h"
#include "grader/machine/testbed.h"

namespace warplab {

// Instructors try the labs in the starters' own files: the kit's, or those of the `folder` that they hand out, which
// kit would leave as they are. Throws InputError.
void refuse_worked_starters(const FileSet& files, const std::optional<std::filesystem::path>& folder,
                            const Testbed& testbed, const Progress& progress);

// Throws InputError if the folder's course.toml would go out with a student's name, or is the one to be read.
void refuse_private_course(const std::filesystem::path& folder, const FileSet& files,
                           const std::optional<std::filesystem::path>& course_file);

}  // namespace warplab
