#include "grader/course/leaderboard_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "grader/report/wording.h"

namespace warplab {
namespace {

// Places ratios to the reference along a logarithmic axis.
class Axis {
 public:
  explicit Axis(const Standings& standings) {
    if (standings.ceiling) lowest_ = std::min(lowest_, standings.ceiling->ratio.median);
    for (const Entry& entry : standings.entries) {
      if (!entry.rank) continue;
      lowest_ = std::min(lowest_, entry.result.timing->ratio.low);
      highest_ = std::max(highest_, entry.result.timing->ratio.high);
    }
    const double margin = 1.02 * std::pow(highest_ / lowest_, 0.04);
    lowest_ /= margin;
    highest_ *= margin;
  }

  std::string percent(double ratio) const {
    return fmt::format("{:.2f}", 100 * std::log(ratio / lowest_) / std::log(highest_ / lowest_));
  }

  // Round times, about four of them.
  std::vector<View> ticks(double reference_us) const {
    std::vector<View> ticks;
    for (const double share : {0.125, 0.375, 0.625, 0.875}) {
      const double us = reference_us * lowest_ * std::pow(highest_ / lowest_, share);
      const double round_us = std::stod(fmt::format("{:.{}g}", us,
                                                    highest_ / lowest_ > 10  ? 1
                                                    : highest_ / lowest_ > 2 ? 2
                                                                             : 3));
      ticks.push_back({{{"at", percent(round_us / reference_us)}, {"time", duration_text(round_us)}}});
    }
    return ticks;
  }

 private:
  double lowest_ = 1;
  double highest_ = 1;
};

// The class's labs, with one entry for each group.
std::vector<Standings> shown_labs(const Leaderboard& leaderboard) {
  std::vector<Standings> labs = leaderboard.labs;
  std::erase_if(labs, [](const Standings& standings) { return !standings.of_the_class; });
  for (Standings& standings : labs) {
    std::set<std::string> groups;
    std::erase_if(standings.entries,
                  [&](const Entry& entry) { return entry.group && !groups.insert(entry.group->key).second; });
  }
  return labs;
}

// Holds one view, or none if nobody is ranked.
std::vector<View> ranked_table(const Standings& standings) {
  std::map<int, int> sharing;
  for (const Entry& entry : standings.entries) {
    if (entry.rank) ++sharing[*entry.rank];
  }
  if (sharing.empty()) return {};
  const Axis axis(standings);
  int last_rank = 0;
  std::vector<View> rows;
  for (const Entry& entry : standings.entries) {
    if (!entry.rank) continue;
    const Timing& timing = *entry.result.timing;
    const bool tied = sharing[*entry.rank] > 1;
    rows.push_back({{{"rank", std::to_string(*entry.rank)},
                     {"tie", tied ? "=" : ""},
                     {"class", !tied                                                  ? ""
                               : std::exchange(last_rank, *entry.rank) == *entry.rank ? "tied"
                                                                                      : "tied first"},
                     {"name", shown_name(entry)},
                     {"us", fmt::format("{:g}", timing.us.median)},
                     {"median", duration_text(timing.us.median)},
                     {"interval", duration_text(timing.us.low) + " to " + duration_text(timing.us.high)},
                     {"exact_ratio", fmt::format("{:g}", timing.ratio.median)},
                     {"ratio", fmt::format("{:.2f}×", timing.ratio.median)},
                     {"rate", rate_text(timing)},
                     {"caveats", entry.days_late > 0 ? "late" : caveats(timing)},
                     {"low", axis.percent(timing.ratio.low)},
                     {"at", axis.percent(timing.ratio.median)},
                     {"high", axis.percent(timing.ratio.high)}}});
  }
  const double reference_us = standings.reference->us.median;
  return {View{{{"reference", duration_text(reference_us)},
                {"reference_at", axis.percent(1)},
                {"ceiling", standings.ceiling ? duration_text(standings.ceiling->us.median) : "not measured"},
                {"ceiling_at", standings.ceiling ? axis.percent(standings.ceiling->ratio.median) : "-10"}},
               {{"rows", rows}, {"ticks", axis.ticks(reference_us)}}}};
}

// Who failed is nobody else's business, so without pseudonyms those entries are only counted.
// A reason may quote a file's name, and so a student's.
std::vector<View> unranked_table(const Standings& standings) {
  std::vector<const Entry*> unranked;
  std::map<Verdict, int> verdicts;
  for (const Entry& entry : standings.entries) {
    if (entry.rank) continue;
    ++verdicts[entry.result.verdict];
    if (entry.result.verdict == Verdict::accepted || !entry.pseudonym.empty()) unranked.push_back(&entry);
  }
  if (verdicts.empty()) return {};
  std::sort(unranked.begin(), unranked.end(), [](const Entry* left, const Entry* right) {
    return std::tie(left->result.verdict, shown_name(*left)) < std::tie(right->result.verdict, shown_name(*right));
  });
  std::vector<View> rows;
  rows.reserve(unranked.size());
  for (const Entry* entry : unranked) {
    rows.push_back({{{"name", shown_name(*entry)},
                     {"verdict", std::string(name_of(entry->result.verdict))},
                     {"explanation", entry->pseudonym.empty() ? explanation(entry->result) : ""}}});
  }
  return {View{{{"counts", counts_text(verdicts)}}, {{"rows", rows}}}};
}

}  // namespace

const std::string& shown_name(const Entry& entry) {
  if (entry.group) return entry.group->pseudonym.empty() ? entry.group->name : entry.group->pseudonym;
  return entry.pseudonym.empty() ? entry.name : entry.pseudonym;
}

std::string leaderboard_page(const Templates& templates, const Leaderboard& leaderboard) {
  View page{{{"title", leaderboard.title}, {"page", "leaderboard"}, {"machine", machine_text(leaderboard.machine)}}};
  for (const Standings& standings : shown_labs(leaderboard)) {
    page.lists["labs"].push_back({{{"lab", standings.lab}, {"title", standings.title}},
                                  {{"ranked", ranked_table(standings)}, {"unranked", unranked_table(standings)}}});
  }
  return templates.render("leaderboard_html", page);
}

Leaderboard public_part(const Leaderboard& leaderboard) {
  Leaderboard shown{leaderboard.title, leaderboard.machine};
  for (const Standings& standings : shown_labs(leaderboard)) {
    std::vector<Entry> entries;
    for (const Entry& entry : standings.entries) {
      if (entry.result.verdict != Verdict::accepted) continue;
      Entry& copy = entries.emplace_back(Entry{shown_name(entry), shown_name(entry), {}, entry.rank});
      copy.result.sandbox = entry.result.sandbox;
      copy.days_late = entry.days_late;
      if (entry.rank) copy.result.timing = entry.result.timing;
    }
    // The order of the real names would give them away.
    const auto unranked = std::find_if(entries.begin(), entries.end(), [](const Entry& entry) { return !entry.rank; });
    std::sort(unranked, entries.end(), [](const Entry& left, const Entry& right) { return left.name < right.name; });
    shown.labs.push_back(
        {standings.lab, standings.title, standings.reference, standings.ceiling, entries, true, standings.provisional});
  }
  return shown;
}

}  // namespace warplab
