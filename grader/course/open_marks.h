// The students who have no mark. They stand first wherever the instructor looks.
#pragma once
#include <string>
#include <vector>

#include "grader/model/leaderboard.h"

namespace warplab {

// Those of one lab who lack a mark for one reason.
struct OpenMarks {
  std::string lab;
  std::string advice;
  std::vector<std::string> names;
};

std::vector<OpenMarks> open_marks_of(const Leaderboard& leaderboard);

// The notes that say more than those do.
std::vector<std::string> other_notes_of(const Leaderboard& leaderboard);

// A sentence that counts the files on which no mark hangs; empty if there are none.
std::string harmless_files_text(const std::vector<Unused>& files);

}  // namespace warplab
