// Finds one student's attempts among their files.
#pragma once
#include <vector>

#include "grader/course/layouts.h"
#include "grader/course/submission.h"

namespace warplab {

struct Wanted {
  const std::vector<Lab>& known;  // all of the kit's
  std::vector<const Lab*> graded;
  const Lab* only = nullptr;  // among `known`; it is the lab of files whose names give none
};

// A file that gives no attempt, but may have been meant as one.
struct Suspect {
  Submission file;
  std::vector<std::string> labs{};  // that it may be for; empty for any
  bool surely_for_lab = false;      // it may hold code, and is named after that one lab
};

struct Handins {
  std::vector<Submission> submissions;  // without their senders
  std::vector<Suspect> suspects;
};

// `shared` holds the headers that are nobody's, which a loose file may include.
Handins find_handins(const std::vector<Upload>& uploads, const std::vector<Upload>& shared, const Wanted& wanted);

}  // namespace warplab
