#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/config/installation.h"
#include "grader/model/lab.h"

namespace warplab {

// Every lab that a lab.toml declares, in course order.
std::vector<Lab> load_labs(const Installation& installation);

// The shared library that is built from the problem's judge*.cpp.
std::filesystem::path judge_module(const Installation& installation, const std::filesystem::path& problem_folder);

// Throws InputError, with the names that exist.
const Lab& find_lab(const std::vector<Lab>& labs, const std::string& name);

// The lab as its `one_core` file is built and called.
Lab on_one_core(Lab lab);

inline constexpr int largest_size = 1 << 26;  // in any one dimension

// Why the ranked cases are too large to run, if they are.
std::optional<std::string> objection_to_size(const Lab& lab);

// The files of a folder that are in the lab's language, sorted by name.
std::vector<std::filesystem::path> sources_in(const std::filesystem::path& folder, const Lab& lab);

}  // namespace warplab
