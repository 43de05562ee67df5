// A course system's gradebook, or a plain list of students.
#pragma once
#include <filesystem>
#include <set>
#include <string>

#include "grader/course/lms/system.h"
#include "grader/course/roster.h"

namespace warplab {

struct Gradebook {
  Spreadsheet sheet;
  const CourseSystem* system = nullptr;  // null for a plain list
  SheetLayout layout{};
  Roster roster{};
  std::set<std::size_t> identifying{};  // the columns that say who a row is
};

// Throws InputError.
Gradebook read_gradebook(const std::filesystem::path& path, const Encoding& encoding = {});

// The column with that heading, with or without what the system adds to it. Throws InputError.
std::size_t column_named(const Gradebook& gradebook, const std::string& heading);

// The highest mark that the column takes, if the gradebook says.
std::optional<double> maximum_of(const Gradebook& gradebook, std::size_t column);

}  // namespace warplab
