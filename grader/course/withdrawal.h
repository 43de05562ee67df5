// Sets aside an attempt that was graded by mistake. It stays in the store, and so can be brought back.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "grader/course/semester.h"

namespace warplab {

struct Withdrawal {
  std::string student;  // or the name of a file that is nobody's
  std::string lab;
  std::optional<int> attempt{};  // its number, from 1 for the oldest
  bool undo = false;
};

struct Withdrawn {
  std::vector<std::string> files;                  // that were set aside or brought back
  std::vector<std::vector<std::string>> attempts;  // the student's, as rows of a table
};

// Without a number it takes what keeps the student from a mark, or else the attempt that counts; to undo, what was
// withdrawn last. Throws InputError.
Withdrawn withdraw(Semester& semester, const Withdrawal& request);

}  // namespace warplab
