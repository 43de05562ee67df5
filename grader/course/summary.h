#pragma once
#include <string>

#include "grader/model/leaderboard.h"
#include "grader/report/templates.h"

namespace warplab {

// The instructor's page: what needs a look, each student's marks, and each lab's commonest mistakes.
std::string summary_page(const Templates& templates, const Leaderboard& leaderboard);

}  // namespace warplab
