#pragma once
#include <string>

#include "grader/model/leaderboard.h"

namespace warplab {

// One file that needs no network and no script, from the templates in assets/page.
std::string leaderboard_page(const Leaderboard& leaderboard);

}  // namespace warplab
