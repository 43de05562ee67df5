#pragma once
#include <string>
#include <vector>

#include "grader/model/lab.h"

namespace warplab {

// Every lab that a lab.toml declares, in course order.
std::vector<Lab> load_labs();

// Throws InputError, with the names that exist.
const Lab& find_lab(const std::vector<Lab>& labs, const std::string& name);

// The lab as its `one_core` file is built and called.
Lab on_one_core(Lab lab);

inline constexpr int largest_size = 1 << 26;  // in any one dimension

// Empty when the ranked cases are small enough to run.
std::string objection_to_size(const Lab& lab);

// The files of a folder that are in the lab's language, sorted by name.
std::vector<std::filesystem::path> sources_in(const std::filesystem::path& folder, const Lab& lab);

}  // namespace warplab
