#pragma once
#include "grader/compile/whole_program.h"

namespace warplab {

// The path by which a whole program's Source knows one of its files.
std::string name_in_source(const std::filesystem::path& file);

// Reads the files, and the headers that they include from beside them or from the include folders. Throws InputError.
Source read_program_source(const ProgramFiles& files);

}  // namespace warplab
