// Reads back what grade has written.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/model/identity.h"
#include "grader/model/source.h"

namespace warplab {

struct SavedEntry {
  std::string lab;
  std::string student;
  std::string name;
  Identity sender;
  std::string verdict;
  std::optional<double> score;
  bool bonus_pending;
};

// Those of the last grading. A `lab` that it left out is sought among the earlier results. Throws InputError.
std::vector<SavedEntry> read_saved_entries(const std::filesystem::path& folder, const std::string& lab);

struct SavedFile {
  Source source;
  std::string device;  // cpu, gpu or emulated
  std::string device_name;
  std::optional<double> ratio;
};

// Throws InputError if the file was not kept, or has changed since.
SavedFile read_saved_file(const std::filesystem::path& folder, const SavedEntry& entry);

}  // namespace warplab
