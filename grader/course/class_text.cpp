#include "grader/course/class_text.h"

#include <fmt/format.h>

#include <map>

#include "common/text.h"
#include "grader/course/open_marks.h"
#include "grader/report/terminal.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string section(const std::string& heading, const Rows& rows) {
  return rows.empty() ? "" : "\n" + printable(heading) + "\n" + table_text(rows);
}

std::string score_text(const std::optional<Score>& score) {
  if (!score) return "no mark";
  return points_text(score->total()) + (score->override ? " (set)" : score->days_late > 0 ? " (late)" : "");
}

std::string standings_text(const Standings& standings) {
  std::string heading = standings.lab;
  if (standings.reference) heading += fmt::format(" (reference {})", duration_text(standings.reference->us.median));
  Rows rows;
  for (const Entry& entry : standings.entries) {
    const std::optional<Timing>& timing = entry.result.timing;
    rows.push_back(
        {entry.rank ? std::to_string(*entry.rank) : "-",
         entry.name + (entry.group ? " (" + entry.group->name + ")" : ""), std::string(name_of(entry.result.verdict)),
         score_text(entry.score),
         timing ? fmt::format("{}, {:.2f}× the reference's time{}", duration_text(timing->us.median),
                              timing->ratio.median, caveats(*timing).empty() ? "" : " (" + caveats(*timing) + ")")
                : explanation(entry.result)});
  }
  return section(heading, rows);
}

}  // namespace

std::string open_marks_text(const Leaderboard& leaderboard) {
  Rows open;
  for (const OpenMarks& marks : open_marks_of(leaderboard)) {
    open.push_back({marks.lab + ": " + join(marks.names, "; ")});
    open.push_back({"  " + marks.advice});
  }
  return section("No mark yet", open);
}

std::string class_text(const Leaderboard& leaderboard, const std::set<std::string>& labs) {
  Rows notes;
  for (const std::string& note : other_notes_of(leaderboard)) notes.push_back({note});
  std::string text = open_marks_text(leaderboard) + section("Please look", notes);
  if (!labs.empty())
    text += printable(fmt::format("\n{}, graded on {}\n", leaderboard.title, machine_text(leaderboard.machine)));
  for (const Standings& standings : leaderboard.labs) {
    if (labs.contains(standings.lab)) text += standings_text(standings);
  }
  std::vector<Unused> files = leaderboard.unused;
  std::erase_if(files, [](const Unused& file) { return !file.recent; });
  Rows unused;
  for (const Unused& file : files) {
    if (!file.harmless) unused.push_back({file.file, file.reason});
  }
  const std::string harmless = harmless_files_text(files);
  return text + section("Not graded", unused) + (harmless.empty() ? "" : "\n" + harmless + "\n");
}

std::string changed_scores_text(const Leaderboard& before, const Leaderboard& after) {
  std::map<std::pair<std::string, std::string>, std::string> earlier;
  for (const Standings& standings : before.labs) {
    for (const Entry& entry : standings.entries) earlier[{standings.lab, entry.student}] = score_text(entry.score);
  }
  Rows rows;
  for (const Standings& standings : after.labs) {
    for (const Entry& entry : standings.entries) {
      const auto was = earlier.find({standings.lab, entry.student});
      if (was != earlier.end() && was->second != score_text(entry.score))
        rows.push_back({standings.lab, entry.name, was->second + " → " + score_text(entry.score)});
    }
  }
  return section("Changed scores", rows);
}

}  // namespace warplab
