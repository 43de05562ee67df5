// From a download and a roster to students and their files.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "grader/intake/handins.h"
#include "grader/intake/roster.h"

namespace warplab {

struct Student {
  std::string key;
  std::string name;
  Identity sender{};
  std::map<std::string, Handin> handins{};  // by lab
};

struct Submissions {
  std::vector<Student> students;
  std::vector<Unused> unused{};
  std::vector<std::string> notes{};
};

// With `only`, files of other labs are passed over. Nothing under `results` is looked at. Throws InputError.
Submissions find_submissions(const std::filesystem::path& path, const std::vector<Lab>& labs, const Lab* only = nullptr,
                             const Roster& roster = Roster(), const std::filesystem::path& results = {});

// For a folder that holds one student's files.
Choice find_handins(const std::filesystem::path& folder, const std::vector<Lab>& labs);

}  // namespace warplab
