// The part of a lab that is marked by hand, such as a report.
#pragma once
#include <filesystem>

#include "grader/course/semester.h"

namespace warplab {

// Reads a CSV file with a column that names a student or a group, and columns that are headed by labs' names.
// An empty cell changes nothing. Throws InputError, with the line.
void add_hand_marks(Semester& semester, const std::filesystem::path& file, const Encoding& encoding);

}  // namespace warplab
