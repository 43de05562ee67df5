#pragma once
#include <filesystem>
#include <vector>

#include "grader/model/lab.h"

namespace warplab {

// Copies the files that assets/example_class.toml names into a folder for each of its students.
// A file that is there already stays as it is.
void write_example_class(const std::filesystem::path& folder, const std::vector<Lab>& labs);

}  // namespace warplab
