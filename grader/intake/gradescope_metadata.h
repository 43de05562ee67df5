#pragma once
#include <filesystem>
#include <map>
#include <vector>

#include "grader/model/identity.h"
#include "grader/model/moment.h"

namespace warplab {

struct GradescopeSubmission {
  std::vector<Identity> submitters;
  std::optional<Moment> time;
};

// Reads submission_metadata.yml, by folder. Throws InputError.
std::map<std::string, GradescopeSubmission> read_gradescope_metadata(const std::filesystem::path& path);

}  // namespace warplab
