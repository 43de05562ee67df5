// Reads a results folder of format 1, which had no store: its JSON files and `graded/` were all that it kept.
#pragma once
#include <filesystem>

#include "grader/course/store.h"

namespace warplab {

struct Format1 {
  Stored stored;
  FileHashes files;  // those that grade wrote there, and so may replace
};

bool holds_format_1(const std::filesystem::path& folder);

// Empty for any other folder. It changes nothing. Throws InputError.
Format1 read_format_1(const Installation& installation, const std::filesystem::path& folder);

}  // namespace warplab
