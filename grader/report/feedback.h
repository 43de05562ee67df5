// The page that each student gets.
#pragma once
#include <string>
#include <vector>

#include "grader/model/leaderboard.h"

namespace warplab {

struct Feedback {
  const Entry* student;  // any one of their entries
  std::string page;
};

std::vector<Feedback> feedback_pages(const Leaderboard& leaderboard);

}  // namespace warplab
