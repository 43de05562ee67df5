#include "grader/course/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "grader/course/names.h"
#include "grader/course/open_marks.h"
#include "grader/course/results_layout.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

View pair_view(const std::string& name, const std::string& value) { return {{{"name", name}, {"value", value}}}; }

// Two students have made the same mistake if they were given the same kind of finding and the same hint.
View mistakes_view(const Standings& standings) {
  std::map<std::pair<Kind, std::string>, std::vector<const Entry*>> alike;
  std::map<Verdict, int> verdicts;
  for (const Entry& entry : standings.entries) {
    ++verdicts[entry.result.verdict];
    if (const Finding* const error = first_error(entry.result.findings))
      alike[{error->kind, error->hint}].push_back(&entry);
  }
  std::multimap<std::size_t, View, std::greater<>> rows;
  for (const auto& [mistake, entries] : alike) {
    std::vector<std::string> names;
    for (const Entry* entry : entries) names.push_back(entry->name);
    rows.emplace(entries.size(), View{{{"count", std::to_string(entries.size())},
                                       {"kind", std::string(name_of(mistake.first))},
                                       {"hint", mistake.second},
                                       {"example", explanation(entries[0]->result)},
                                       {"names", join(names, "; ")}}});
  }
  View lab{{{"lab", standings.lab}, {"counts", counts_text(verdicts)}}};
  for (const auto& row : rows) lab.lists["mistakes"].push_back(row.second);
  return lab;
}

std::string link_to(const std::string& student) {
  std::string link;
  for (const char byte : feedback_path(student)) {
    const bool plain = std::isalnum(static_cast<unsigned char>(byte)) != 0 || contains("/._-@", {&byte, 1});
    link += plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return link;
}

View cell_view(const std::string& lab, const std::string& link, const Entry* entry) {
  if (entry == nullptr) return {{{"lab", lab}, {"link", link}}};
  return {{{"lab", lab},
           {"link", link + "#" + lab},
           {"verdict", std::string(name_of(entry->result.verdict))},
           {"score", entry->score ? points_text(entry->score->total()) : "no mark"}}};
}

std::vector<View> student_rows(const Leaderboard& leaderboard) {
  std::vector<std::map<std::string, const Entry*>> labs;
  for (const Standings& standings : leaderboard.labs) {
    labs.emplace_back();
    for (const Entry& entry : standings.entries) labs.back()[entry.student] = &entry;
  }
  std::multimap<std::string, View> by_name;
  for (const Total& total : leaderboard.totals) {
    const std::string link = link_to(total.student);
    View row{{{"link", link},
              {"name", total.name},
              {"key", total.student == total.name ? "" : total.student},
              {"total", total.score ? points_text(*total.score) : "no mark"}}};
    for (std::size_t lab = 0; lab < labs.size(); ++lab)
      row.lists["cells"].push_back(cell_view(leaderboard.labs[lab].lab, link, labs[lab][total.student]));
    by_name.emplace(join(name_words(total.name, false), " "), std::move(row));
  }
  std::vector<View> rows;
  rows.reserve(by_name.size());
  for (auto& row : by_name) rows.push_back(std::move(row.second));
  return rows;
}

}  // namespace

std::string summary_page(const Templates& templates, const Leaderboard& leaderboard) {
  View page{{{"title", leaderboard.title},
             {"page", "summary"},
             {"full", points_text(leaderboard.full_total)},
             {"harmless", harmless_files_text(leaderboard.unused)}}};
  std::vector<View> open;
  std::vector<View> notes;
  std::vector<View> unused;
  for (const OpenMarks& marks : open_marks_of(leaderboard))
    open.push_back(pair_view(marks.lab + ": " + join(marks.names, "; "), marks.advice));
  for (const std::string& note : other_notes_of(leaderboard)) notes.push_back(pair_view("Note", note));
  for (const Standings& standings : leaderboard.labs) {
    page.lists["labs"].push_back(mistakes_view(standings));
    for (const Entry& entry : standings.entries) {
      if (entry.result.timing && !caveats(*entry.result.timing).empty())
        notes.push_back(pair_view(standings.lab + ": " + entry.name, caveats(*entry.result.timing)));
    }
  }
  for (const Unused& file : leaderboard.unused) {
    if (!file.harmless) unused.push_back(pair_view(file.file, file.reason));
  }
  page.lists["open"] = listing("No mark yet", open);
  page.lists["notes"] = listing("Please look", notes);
  page.lists["students"] = student_rows(leaderboard);
  page.lists["unused"] = listing("Not graded", unused);
  return templates.render("summary_html", page);
}

}  // namespace warplab
