#pragma once
#include <filesystem>
#include <functional>
#include <string>

#include "grader/model/lab.h"
#include "grader/model/source.h"

namespace warplab {

// Given the path of a header, says whether it is the student's.
using Ownership = std::function<bool(const std::filesystem::path&)>;

// Reads a file, and the headers in or below its folder that it includes with quotes. Throws InputError.
Source read_source(const Lab& lab, const std::filesystem::path& path, const std::string& shown_name,
                   const Ownership& owns = {});

// One of the kit's own files.
Source read_kit_source(const Lab& lab, const std::filesystem::path& path);

std::string sha256_of(const Source& source);

}  // namespace warplab
