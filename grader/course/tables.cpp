#include "grader/course/tables.h"

#include <fmt/format.h>

#include <map>

#include "common/text.h"
#include "grader/report/csv.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

std::string note_of(const Entry& entry) {
  if (!entry.score) return "no mark: " + entry.advice;
  const Result& result = entry.result;
  const bool by_emulator = result.device == Device::emulated && is_decided(result.verdict) &&
                           result.verdict != Verdict::missing && !entry.score->override;
  std::vector<std::string> notes{score_remark(*entry.score), by_emulator ? "judged by the emulator alone" : "",
                                 entry.group ? "group " + entry.group->name : "",
                                 result.timing ? caveats(*result.timing) : ""};
  std::erase(notes, "");
  return join(notes, "; ");
}

std::string score_cells(const std::optional<Score>& score) {
  if (!score) return ",,,";
  return join({points_text(score->points), points_text(score->bonus), points_text(score->late_penalty),
               points_text(score->total())},
              ",");
}

}  // namespace

std::string grades_csv(const Leaderboard& leaderboard) {
  std::string text = "student,name,lab,verdict,rank,median_us,points,bonus,late_penalty,score,note\n";
  for (const Standings& standings : leaderboard.labs) {
    for (const Entry& entry : standings.entries) {
      const std::optional<Timing>& timing = entry.result.timing;
      text += fmt::format("{},{},{},{},{},{},{},{}\n", csv_cell(entry.student), csv_cell(entry.name), standings.lab,
                          name_of(entry.result.verdict), entry.rank ? std::to_string(*entry.rank) : "",
                          timing ? fmt::format("{:.2f}", timing->us.median) : "", score_cells(entry.score),
                          csv_cell(note_of(entry)));
    }
  }
  return text;
}

std::string totals_csv(const Leaderboard& leaderboard) {
  std::string text = "student,name";
  std::vector<std::map<std::string, double>> scores;
  for (const Standings& standings : leaderboard.labs) {
    if (!standings.of_the_class) continue;
    text += "," + standings.lab;
    scores.emplace_back();
    for (const Entry& entry : standings.entries) {
      if (entry.score) scores.back()[entry.student] = entry.score->total();
    }
  }
  text += ",total,out_of\n";
  for (const Total& total : leaderboard.totals) {
    text += csv_cell(total.student) + "," + csv_cell(total.name);
    for (const auto& lab : scores)
      text += "," + (lab.contains(total.student) ? points_text(lab.at(total.student)) : "");
    text += fmt::format(",{},{}\n", total.score ? points_text(*total.score) : "", points_text(leaderboard.full_total));
  }
  return text;
}

}  // namespace warplab
