// The page that each student gets.
#pragma once
#include <map>
#include <string>
#include <vector>

#include "grader/model/leaderboard.h"
#include "grader/report/templates.h"

namespace warplab {

// It points into a leaderboard.
struct Feedback {
  struct Lab {
    const Standings* standings;
    const Entry* entry;
    bool with_score = true;
  };

  std::string title;
  std::string name;
  std::string pseudonym{};
  std::vector<Lab> labs{};
  std::vector<const Unused*> unused{};
  std::string total{};  // a sentence; empty for a single lab
};

// By the student's key.
std::map<std::string, Feedback> feedback_by_student(const Leaderboard& leaderboard);

std::string feedback_page(const Templates& templates, const Feedback& feedback);

}  // namespace warplab
