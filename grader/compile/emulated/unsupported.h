// Tells real CUDA that the emulator lacks from a student's error.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "grader/model/source.h"

namespace warplab {

[[noreturn]] void throw_unsupported(const std::string& construct, const std::vector<Place>& places);

// Throws CannotRun if g++'s errors come from a header or a name that CUDA has and the emulator has not.
void throw_if_unsupported(const std::filesystem::path& kit_root, const Source& source, const Findings& errors);

}  // namespace warplab
