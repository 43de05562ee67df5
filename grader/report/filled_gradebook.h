#pragma once
#include <string>
#include <vector>

#include "grader/intake/gradebook.h"
#include "grader/intake/saved_results.h"

namespace warplab {

struct FilledGradebook {
  std::string bytes;
  std::size_t marks = 0;
  std::vector<std::string> notes;
};

// A student's scores in the entries are added up. A row with no sure mark stays as it is, and gets a note.
FilledGradebook fill_gradebook(const Gradebook& gradebook, std::size_t column, const std::vector<SavedEntry>& entries);

}  // namespace warplab
