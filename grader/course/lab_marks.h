// Every student's mark in one lab, or the reason why there is none.
#pragma once
#include <string>
#include <vector>

#include "grader/course/semester.h"

namespace warplab {

// Whatever else the instructor should know is added to `notes`.
Standings standings_of(const Semester& semester, const Lab& lab, bool of_the_class, std::vector<std::string>& notes);

}  // namespace warplab
