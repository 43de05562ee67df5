// All that a results folder has been told. Marks, ranks and pages follow from this and nothing else.
#pragma once
#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/config/course.h"
#include "grader/course/encoding.h"
#include "grader/course/roster.h"
#include "grader/course/submission.h"

namespace warplab {

struct StoredLab {
  CourseFile rules{};  // the last that assigned it
  bool named = false;  // by --lab, which makes it the class's however few have handed it in
  bool kept = false;   // its marks are those of format 1
  std::optional<Timing> reference{};
  std::optional<Timing> ceiling{};
};

struct StoredResult {
  Result result;
  std::string conditions{};  // see Ledger
  std::string rules{};       // see rules_fingerprint
  bool trusted = false;      // when it was timed
  bool retry = false;        // the last try ended in grader_error
};

// From Moodle's worksheet.
struct GrantedExtension {
  Link person;
  std::string lab;
  Moment deadline;
};

struct HandMark {
  std::string student;  // as the instructor wrote it
  std::string lab;
  double points;
};

struct Stored {
  CourseFile course{};
  Roster roster{};
  Encoding roster_encoding{};
  Machine machine{};  // that last graded
  std::map<std::string, StoredLab> labs{};
  std::vector<Submission> submissions{};           // by id
  std::map<std::int64_t, StoredResult> results{};  // by submission
  std::vector<GrantedExtension> extensions{};
  std::vector<HandMark> hand_marks{};  // of two for one student, the later counts
  bool uses_pseudonyms = false;
  std::map<std::string, std::string> pseudonyms{};  // by a student's key or a group's name
};

inline std::int64_t next_withdrawal(const Stored& stored) {
  std::int64_t last = 0;
  for (const Submission& submission : stored.submissions) last = std::max(last, submission.withdrawal);
  return last + 1;
}

}  // namespace warplab
