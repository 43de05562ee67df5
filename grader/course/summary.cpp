#include "grader/course/summary.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "grader/base/names.h"
#include "grader/course/open_marks.h"
#include "grader/course/results_layout.h"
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
  return render("summary/lab.html",
                {{"lab", standings.lab}, {"counts", counts_text(verdicts)}, {"rows_html", rows_html}});
}

std::string link_to(const std::string& student) {
  std::string link;
  for (const char byte : feedback_path(student)) {
    const bool plain = std::isalnum(static_cast<unsigned char>(byte)) != 0 || contains("/._-@", {&byte, 1});
    link += plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return link;
}

std::string cell_html(const std::string& lab, const std::string& link, const Entry* entry) {
  if (entry == nullptr)
    return render("summary/cell.html", {{"lab", lab}, {"link", link}, {"verdict", ""}, {"score", ""}});
  return render("summary/cell.html", {{"lab", lab},
                                      {"link", link + "#" + lab},
                                      {"verdict", std::string(name_of(entry->result.verdict))},
                                      {"score", entry->score ? points_text(entry->score->total()) : "no mark"}});
}

std::string students_html(const Leaderboard& leaderboard) {
  std::string headings;
  std::vector<std::map<std::string, const Entry*>> labs;
  for (const Standings& standings : leaderboard.labs) {
    headings += render("summary/heading.html", {{"lab", standings.lab}});
    labs.emplace_back();
    for (const Entry& entry : standings.entries) labs.back()[entry.student] = &entry;
  }
  std::multimap<std::string, std::string> by_name;
  for (const Total& total : leaderboard.totals) {
    const std::string link = link_to(total.student);
    std::string cells;
    for (std::size_t lab = 0; lab < labs.size(); ++lab)
      cells += cell_html(leaderboard.labs[lab].lab, link, labs[lab][total.student]);
    by_name.emplace(join(name_words(total.name, false), " "),
                    render("summary/student.html", {{"link", link},
                                                    {"name", total.name},
                                                    {"key", total.student == total.name ? "" : total.student},
                                                    {"cells_html", cells},
                                                    {"total", total.score ? points_text(*total.score) : "no mark"}}));
  }
  std::string rows;
  for (const auto& row : by_name) rows += row.second;
  return render("summary/students.html",
                {{"headings_html", headings}, {"full", points_text(leaderboard.full_total)}, {"rows_html", rows}});
}

}  // namespace

std::string summary_page(const Leaderboard& leaderboard) {
  std::string open;
  std::string notes;
  std::string labs;
  std::string unused;
  for (const OpenMarks& marks : open_marks_of(leaderboard))
    open += pair_html(marks.lab + ": " + join(marks.names, "; "), marks.advice);
  for (const std::string& note : other_notes_of(leaderboard)) notes += pair_html("Note", note);
  for (const Standings& standings : leaderboard.labs) {
    labs += mistakes_html(standings);
    for (const Entry& entry : standings.entries) {
      if (entry.result.timing && !caveats(*entry.result.timing).empty())
        notes += pair_html(standings.lab + ": " + entry.name, caveats(*entry.result.timing));
    }
  }
  for (const Unused& file : leaderboard.unused) {
    if (!file.harmless) unused += pair_html(file.file, file.reason);
  }
  return render_page(leaderboard.title + ": summary",
                     render("summary/body.html",
                            {{"title", leaderboard.title},
                             {"parts_html", list_html("No mark yet", open) + list_html("Please look", notes) +
                                                students_html(leaderboard) + labs + list_html("Not graded", unused)},
                             {"harmless", harmless_files_text(leaderboard.unused)}}));
}

}  // namespace warplab
