#pragma once
#include <string>

#include "grader/model/leaderboard.h"

namespace warplab {

std::string csv_cell(std::string text);

// One row for each student and lab. A file without a verdict has an empty score, never a zero.
std::string grades_csv(const Leaderboard& leaderboard);

}  // namespace warplab
