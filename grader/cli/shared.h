// What several commands need.
#pragma once
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/cli/commands.h"
#include "grader/grading/contest.h"
#include "grader/intake/roster.h"

namespace warplab {

int exit_code(const Result& result);

// Null with --no-sandbox. Throws GraderError, with the remedy, where none can be made.
std::shared_ptr<const Sandbox> sandbox_for_strangers(const Options& options,
                                                     const std::vector<std::filesystem::path>& secrets);

// Empty without --roster.
Roster roster_of(const Options& options);

// Throws InputError unless the file can be written without harming the input.
void require_output_path(const std::string& output, const std::string& input);

}  // namespace warplab
