// From attempts and their results to marks, by the course's rules.
#pragma once
#include "grader/course/semester.h"
#include "grader/model/leaderboard.h"

namespace warplab {

// A student gets 0 only if their code was judged, or if nothing that was handed in could be theirs.
Leaderboard leaderboard_of(const Semester& semester);

}  // namespace warplab
