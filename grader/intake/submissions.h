// Finds whose file is for which lab.
#pragma once
#include <filesystem>
#include <map>
#include <set>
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
  std::set<std::filesystem::path>
      claimed{};  // the files and folders at the top that are some student's, or the results
};

// With `only`, files of other labs are passed over. Nothing under `results` is looked at. Throws InputError.
Submissions find_submissions(const std::filesystem::path& folder, const std::vector<Lab>& labs, const Lab* only,
                             const std::filesystem::path& results);

// Whether the student who handed in `file` may include `header`: not through a link, and nothing of another's.
bool may_include(const Submissions& submissions, const std::filesystem::path& file,
                 const std::filesystem::path& header);

}  // namespace warplab
