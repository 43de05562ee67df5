// A course system's gradebook, or a plain list of students.
#pragma once
#include <filesystem>
#include <set>
#include <string>

#include "grader/intake/roster.h"
#include "grader/intake/spreadsheet.h"

namespace warplab {

struct Gradebook {
  Spreadsheet sheet;
  std::string system{};  // empty for a plain list
  Roster roster{};
  std::set<std::size_t> identifying{};  // the columns that say who a row is
};

// Throws InputError.
Gradebook read_gradebook(const std::filesystem::path& path);

// The column with that heading, with or without the system's suffix. Throws InputError.
std::size_t column_named(const Gradebook& gradebook, const std::string& heading);

}  // namespace warplab
