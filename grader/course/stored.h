// All that a results folder has been told. Marks, ranks and pages follow from this and nothing else.
#pragma once
#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/course/course.h"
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
  // The rosters whose groups hold for it, one for each section of the class. A section without groups has an empty one.
  std::vector<Roster> groups{};
  bool groups_assumed = false;   // the last of them did not come with the lab's own download
  bool groups_in_doubt = false;  // a roster with groups came just after it had been graded without any
};

// In place of a ledger's conditions, for a result that the course server has made, with a seed of its own.
inline constexpr const char* server_conditions = "server";

struct StoredResult {
  Result result;
  std::string conditions{};  // see Ledger
  std::string rules{};       // see rules_fingerprint
  bool trusted = false;      // when it was timed
  bool retry = false;        // the last try ended in grader_error

  bool is_from_server() const { return conditions == server_conditions; }
  // Its time was taken alone, and may be the luckiest of many.
  bool is_provisional() const { return is_from_server() && result.timing; }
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
  // Those whom a roster has dropped, by key, each with the keys of the namesakes who were listed beside them.
  std::map<std::string, std::set<std::string>> departed{};
  // By lab and text: whom a rule or a mark by hand has meant, in case that a later roster cannot tell.
  std::map<std::pair<std::string, std::string>, Link> meanings{};
  bool uses_pseudonyms = false;
  std::map<std::string, std::string> pseudonyms{};  // by a student's key or a group's name
};

inline std::int64_t next_withdrawal(const Stored& stored) {
  std::int64_t last = 0;
  for (const Submission& submission : stored.submissions) last = std::max(last, submission.withdrawal);
  return last + 1;
}

}  // namespace warplab
