// A results folder in memory: what is stored, the rules that hold, and whom each submission belongs to.
#pragma once
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/course/filing.h"
#include "grader/course/stored.h"

namespace warplab {

// The stored course. A lab that it no longer assigns keeps the rules that it last had. Throws InputError.
Course course_of(const Installation& installation, const Stored& stored);

struct Semester {
  // Throws InputError.
  Semester(const Installation& installation, Stored all);

  // The labs that someone has handed in a file for, or that were named, in the course's order.
  std::vector<const Lab*> labs() const;
  // The students whom a rule or a command means: one, or the members of a group. Empty if that cannot be told.
  std::set<std::string> students_named(const std::string& text, const std::string& lab) const;
  // The key that a person of an earlier roster has now.
  std::optional<std::string> key_of(const Link& person) const;
  // Notes whom each rule and mark by hand means now, so that it stays with them under a later roster.
  void remember_meanings();

  Stored stored;
  Course course;
  Filing filing;
  Directory directory;
};

// Returns the key. Part of a name will do. Throws InputError if there is no such student, or several.
std::string student_meant(const Semester& semester, const std::string& text);

}  // namespace warplab
