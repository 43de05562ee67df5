#pragma once
#include <filesystem>

#include "grader/model/record.h"

namespace warplab {

// Reads what the charts need from the output of `warplab records --json`, but no achievements. Throws InputError.
RecordRun read_saved_records(const std::filesystem::path& path);

}  // namespace warplab
