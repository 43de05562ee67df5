#pragma once
#include <string>

#include "grader/model/leaderboard.h"

namespace warplab {

// The instructor's page: what needs a look, and each lab's commonest mistakes.
std::string summary_page(const Leaderboard& leaderboard);

}  // namespace warplab
