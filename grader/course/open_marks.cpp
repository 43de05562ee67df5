#include "grader/course/open_marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace warplab {

std::vector<OpenMarks> open_marks_of(const Leaderboard& leaderboard) {
  std::vector<OpenMarks> open;
  for (const Standings& standings : leaderboard.labs) {
    std::map<std::string, std::vector<std::string>> by_advice;
    for (const Entry& entry : standings.entries) {
      if (!entry.score) by_advice[entry.advice].push_back(entry.name);
    }
    for (const auto& [advice, names] : by_advice) open.push_back({standings.lab, advice, names});
  }
  return open;
}

std::vector<std::string> other_notes_of(const Leaderboard& leaderboard) {
  const std::vector<OpenMarks> open = open_marks_of(leaderboard);
  std::vector<std::string> notes = leaderboard.notes;
  std::erase_if(notes, [&](const std::string& note) {
    return std::any_of(open.begin(), open.end(), [&](const OpenMarks& each) { return each.advice.ends_with(note); });
  });
  return notes;
}

std::string harmless_files_text(const std::vector<Unused>& files) {
  const auto count = std::count_if(files.begin(), files.end(), [](const Unused& file) { return file.harmless; });
  if (count == 0) return "";
  return fmt::format("Other files that were not needed, such as reports and projects' other parts: {}.", count);
}

}  // namespace warplab
