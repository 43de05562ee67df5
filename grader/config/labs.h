#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/config/installation.h"
#include "grader/model/lab.h"

namespace warplab {

// Why a lab, or a folder of labs, cannot be used.
struct LabFault {
  std::vector<std::string> names;
  std::string cause;  // with its file and line

  std::string notice() const;
};

// What the lab.toml files declare. A fault in one lab leaves the others working.
struct Catalogue {
  std::vector<Lab> labs;  // in course order
  std::vector<LabFault> faults{};

  // Throws InputError, with the lab's fault or with the names that exist.
  const Lab& find(const std::string& name) const;
};

Catalogue read_catalogue(const Installation& installation);
// Only those that work.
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
