#include "grader/report/summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "grader/report/html.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

std::string pair_html(const std::string& name, const std::string& value) {
  return render("pair.html", {{"name", name}, {"value", value}});
}

std::string list_html(const std::string& heading, const std::string& pairs) {
  return pairs.empty() ? "" : render("list.html", {{"heading", heading}, {"pairs_html", pairs}});
}

// Two students have made the same mistake if they were given the same kind of finding and the same hint.
std::string mistakes_html(const Standings& standings) {
  std::map<std::pair<Kind, std::string>, std::vector<const Entry*>> alike;
  std::map<Verdict, int> verdicts;
  for (const Entry& entry : standings.entries) {
    ++verdicts[entry.result.verdict];
    if (const Finding* const error = first_error(entry.result.findings))
      alike[{error->kind, error->hint}].push_back(&entry);
  }
  std::multimap<std::size_t, std::string, std::greater<>> rows;
  for (const auto& [mistake, entries] : alike) {
    std::vector<std::string> names;
    for (const Entry* entry : entries) names.push_back(entry->name);
    rows.emplace(entries.size(), render("summary/mistake.html", {{"count", std::to_string(entries.size())},
                                                                 {"kind", std::string(name_of(mistake.first))},
                                                                 {"hint", mistake.second},
                                                                 {"example", explanation(entries[0]->result)},
                                                                 {"names", join(names, "; ")}}));
  }
  std::string rows_html;
  for (const auto& row : rows) rows_html += row.second;
  std::vector<std::string> counts;
  counts.reserve(verdicts.size());
  for (const auto& [verdict, count] : verdicts) counts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  return render("summary/lab.html", {{"lab", standings.lab}, {"counts", join(counts, ", ")}, {"rows_html", rows_html}});
}

}  // namespace

std::string summary_page(const Leaderboard& leaderboard) {
  std::string open;
  std::string labs;
  std::string unused;
  for (const std::string& note : leaderboard.notes) open += pair_html("Note", note);
  for (const Standings& standings : leaderboard.labs) {
    labs += mistakes_html(standings);
    for (const Entry& entry : standings.entries) {
      const bool doubtful = entry.result.timing && !caveats(*entry.result.timing).empty();
      if (!entry.score || doubtful) open += pair_html(standings.lab + ", " + entry.name, explanation(entry.result));
    }
  }
  for (const Unused& file : leaderboard.unused) unused += pair_html(file.file, file.reason);
  return render_page(leaderboard.title + ": summary",
                     render("summary/body.html",
                            {{"title", leaderboard.title},
                             {"parts_html", list_html("Please look", open) + labs + list_html("Not graded", unused)}}));
}

}  // namespace warplab
