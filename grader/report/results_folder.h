#pragma once
#include <filesystem>

#include "grader/model/leaderboard.h"
#include "grader/system/lock.h"

namespace warplab {

// Throws InputError when the folder cannot be made or written to, so call it before the long work.
void prepare_results_folder(const std::filesystem::path& folder);

// Keeps any other grade out of the folder while the lock lives, and clears away what a killed one was writing.
// Throws InputError when another has the folder.
Lock claim_results_folder(const std::filesystem::path& folder);

// Writes all that docs/instructors.md lists. `course` is the text of course.toml.
void write_results(const std::filesystem::path& folder, const Leaderboard& leaderboard, const std::string& course);

}  // namespace warplab
