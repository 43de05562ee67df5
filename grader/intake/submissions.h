// Finds whose file is for which lab.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "grader/model/lab.h"
#include "grader/model/leaderboard.h"

namespace warplab {

struct Student {
  std::string name;
  std::map<std::string, std::vector<std::filesystem::path>> files;  // by lab, relative to the folder
};

struct Submissions {
  std::filesystem::path folder;
  std::vector<Student> students;
  std::vector<Unused> unused;
};

// With `only`, files of other labs are passed over. Nothing under `results` is looked at. Throws InputError.
Submissions find_submissions(const std::filesystem::path& folder, const std::vector<Lab>& labs, const Lab* only,
                             const std::filesystem::path& results);

}  // namespace warplab
