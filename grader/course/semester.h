// What is stored, made sense of: the rules that hold, and whose each submission is.
#pragma once
#include <string>
#include <vector>

#include "grader/course/filing.h"
#include "grader/course/stored.h"

namespace warplab {

// The stored course. A lab that it no longer assigns keeps the rules that it last had. Throws InputError.
Course course_of(const Stored& stored);

struct Semester {
  // Throws InputError.
  explicit Semester(Stored all);

  // The labs that someone has handed in a file for, or that were named, in the course's order.
  std::vector<const Lab*> labs() const;
  // The students whom a rule or a command means: one, or the members of a group. Empty if that cannot be told.
  std::set<std::string> students_named(const std::string& text, const std::string& lab) const;

  Stored stored;
  Course course;
  Filing filing;
  Directory directory;
};

// Returns the key. Part of a name will do. Throws InputError if there is no such student, or several.
std::string student_meant(const Semester& semester, const std::string& text);

}  // namespace warplab
