#pragma once
#include <filesystem>
#include <string>

#include "grader/model/lab.h"
#include "grader/model/source.h"

namespace warplab {

// Reads a file, and the headers in or below its folder that it includes with quotes. Throws InputError.
Source read_source(const Lab& lab, const std::filesystem::path& path, const std::string& shown_name);

// One of the kit's own files.
Source read_kit_source(const Lab& lab, const std::filesystem::path& path);

std::string sha256_of(const Source& source);

}  // namespace warplab
