// Chooses the attempt that counts for each student or group, and ranks those.
#pragma once
#include <vector>

#include "grader/course/attempts.h"

namespace warplab {

// The result that stands for an attempt, after the course's limit on time. It is not_run while none can be given.
Result result_of(const Attempt& attempt, const Lab& lab);

// Returns an entry for each team, in their order, without names. That of a team without an attempt is `missing`.
std::vector<Entry> counted_attempts(const std::vector<Team>& teams, const Lab& lab);

}  // namespace warplab
