// Fills one column of the instructor's gradebook, and leaves every other byte as it was.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/config/installation.h"
#include "grader/course/encoding.h"

namespace warplab {

struct ExportRequest {
  std::filesystem::path results;
  std::filesystem::path gradebook;
  std::string column;
  std::filesystem::path output;
  std::optional<std::string> lab{};
  bool sum = false;        // of the class's labs, by their weights
  bool overwrite = false;  // marks that export did not write; never an excusal
  bool scale = false;      // so that the full points are the column's maximum
  Encoding encoding{};
};

// Each list has a line for each row that it names.
struct ExportReport {
  std::string heading;
  std::size_t marks = 0;
  std::vector<std::string> no_mark{};
  std::vector<std::string> left{};     // the cell holds an excusal or someone else's mark
  std::vector<std::string> changed{};  // the cell held another mark
  std::vector<std::string> notes{};
};

// Throws InputError, and has then written no gradebook.
ExportReport export_marks(const Installation& installation, const ExportRequest& request);

}  // namespace warplab
