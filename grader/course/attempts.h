// A lab's submissions as attempts, by the student or group that made them.
#pragma once
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/course/semester.h"

namespace warplab {

// One text, however often it was handed in.
struct Attempt {
  const Submission* submission;  // the copy that is run, and has the result
  std::vector<const Submission*> copies{};
  const StoredResult* stored = nullptr;  // null until it is graded
  Stamp stamp{};                         // of the first copy whose time is known
  int days_late = 0;
  bool withdrawn = false;

  bool is_queued() const { return stored == nullptr && submission->receipt; }
  bool is_provisional() const { return stored != nullptr && stored->is_provisional(); }
};

// One student, or a group.
struct Team {
  std::set<std::string> members;
  std::optional<Group> group{};
  std::vector<Attempt> attempts{};             // oldest first
  std::vector<const Submission*> unclear{};    // those that no later attempt has settled
  std::vector<const Submission*> set_aside{};  // unclear ones that are withdrawn

  // Those that may count, by the lab's rules.
  std::vector<const Attempt*> standing_attempts(const Lab& lab) const;
};

// They point into the semester.
std::vector<Team> teams_of(const Semester& semester, const Lab& lab);

// True if some attempts have been timed side by side, and none waits for a worker or for that timing. This is what
// closes a served lab that has no deadline.
bool has_final_times(const std::vector<Team>& teams, const Lab& lab);

}  // namespace warplab
