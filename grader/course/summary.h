#pragma once
#include <string>

#include "grader/model/leaderboard.h"

namespace warplab {

// The instructor's page: what needs a look, each student's marks, and each lab's commonest mistakes.
std::string summary_page(const Leaderboard& leaderboard);

}  // namespace warplab
