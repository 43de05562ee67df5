// Which of a team's many hand-ins to the course server can still count.
#pragma once
#include <vector>

#include "grader/course/attempts.h"

namespace warplab {

// Keeps the best for each degree of lateness, and all that cannot be compared. It goes by the server's own times, so a
// file that was lucky there cannot come back once the best has been timed again.
std::vector<const Attempt*> contenders_among(const std::vector<const Attempt*>& attempts, const Lab& lab);

}  // namespace warplab
