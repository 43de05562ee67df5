#include "grader/report/csv.h"

#include <fmt/core.h>

#include "common/text.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

std::string score_cells(const Entry& entry) {
  const std::optional<Score>& score = entry.score;
  if (!score) return ",,,,";
  std::vector<std::string> notes{score_remark(*score), entry.result.timing ? caveats(*entry.result.timing) : ""};
  std::erase(notes, "");
  return fmt::format("{:g},{:g},{:g},{:g},{}", score->points, score->bonus, score->late_penalty, score->total(),
                     csv_cell(join(notes, "; ")));
}

}  // namespace

std::string csv_cell(std::string text) {
  // A spreadsheet would take a cell that starts with one of these for a formula.
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  return text.find_first_of(",;\"\r\n\t") == std::string::npos ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string grades_csv(const Leaderboard& leaderboard) {
  std::string text = "student,name,lab,verdict,rank,median_us,points,bonus,late_penalty,score,note\n";
  for (const Standings& standings : leaderboard.labs) {
    for (const Entry& entry : standings.entries) {
      const std::optional<Timing>& timing = entry.result.timing;
      text += fmt::format("{},{},{},{},{},{},{}\n", csv_cell(entry.student), csv_cell(entry.name), standings.lab,
                          name_of(entry.result.verdict), entry.rank ? std::to_string(*entry.rank) : "",
                          timing ? fmt::format("{:.2f}", timing->us.median) : "", score_cells(entry));
    }
  }
  return text;
}

}  // namespace warplab
