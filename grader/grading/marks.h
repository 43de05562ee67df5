// From verdicts and times to marks, by the course's rules.
#pragma once
#include <set>
#include <string>
#include <vector>

#include "grader/intake/submissions.h"
#include "grader/kit/course.h"

namespace warplab {

class Marker {
 public:
  // Whatever the instructor should know is added to `notes`.
  Marker(const Course& course, const std::vector<Student>& students, std::vector<std::string>& notes);

  // The keys of the students whom course.toml trusts.
  std::set<std::string> trusted(const Lab& lab);

  // Ranks and scores the entries.
  void mark(const Lab& lab, Standings& standings);

 private:
  std::string key_of(const std::string& student, const std::string& rule);
  void charge_lateness(const Lab& lab, Standings& standings);

  const Course& course_;
  Roster class_;
  std::vector<std::string>& notes_;
};

}  // namespace warplab
