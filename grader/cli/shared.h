// What several commands need.
#pragma once
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/cli/commands.h"
#include "grader/course/encoding.h"
#include "grader/grading/contest.h"

namespace warplab {

int exit_code(const Result& result);

// Null with --no-sandbox. Throws GraderError, with the remedy, where none can be made.
std::shared_ptr<const Sandbox> sandbox_for_strangers(const Options& options,
                                                     const std::vector<std::filesystem::path>& secrets);

// Nothing without --lab.
std::optional<std::string> lab_of(const Options& options);

// Throws InputError if --encoding names none.
Encoding encoding_of(const Options& options);

}  // namespace warplab
