// One lab's deadline and extensions.
#pragma once
#include <map>
#include <optional>
#include <set>
#include <string>

#include "grader/course/semester.h"

namespace warplab {

// True if the lab has a deadline, and a file that is handed in now would meet it.
bool is_before_deadline(const Lab& lab, const std::string& zone);

class Deadlines {
 public:
  Deadlines(const Semester& semester, const Lab& lab);

  // Each calendar day that has begun counts. A group has the latest deadline of its members.
  int days_late(const Stamp& stamp, const std::set<std::string>& students) const;

  // The latest one that any of the students has.
  std::optional<Moment> extension_of(const std::set<std::string>& students) const;
  // The lab's, or a later one that any of the students has.
  std::optional<Moment> deadline_of(const std::set<std::string>& students) const;

 private:
  void extend(const std::string& student, const Moment& deadline);

  const Lab& lab_;
  std::string zone_;
  std::map<std::string, Moment> extensions_;
  std::set<std::string> extended_by_course_;
};

}  // namespace warplab
