#include "grader/report/page.h"

#include <fmt/core.h>

#include <map>

#include "common/text.h"
#include "grader/kit/kit.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

using Values = std::map<std::string, std::string, std::less<>>;

std::string escaped(std::string text) {
  for (const auto& [letter, entity] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}) {
    text = replace_all(text, letter, entity);
  }
  return text;
}

// Replaces each {{name}} in one pass. Values are escaped, unless their name ends in _html.
std::string render(const std::string& file, const Values& values) {
  const std::string pattern = read_file(kit().root / "assets" / "page" / file);
  std::string page;
  std::size_t done = 0;
  for (std::size_t at = pattern.find("{{"); at != std::string::npos; at = pattern.find("{{", done)) {
    const std::string name(between(std::string_view(pattern).substr(at), "{{", "}}"));
    page += pattern.substr(done, at - done) + (name.ends_with("_html") ? values.at(name) : escaped(values.at(name)));
    done = at + name.size() + 4;
  }
  return page + pattern.substr(done);
}

std::string row_html(const Entry& entry, double best_ratio) {
  Values values{{"name", entry.name},
                {"verdict", std::string(name_of(entry.result.verdict))},
                {"score", entry.score ? fmt::format("{:g}", entry.score->total()) : "–"},
                {"explanation", explanation(entry.result)}};
  if (!entry.rank) return render("unranked_row.html", values);
  const Timing& timing = *entry.result.timing;
  values.insert({{"rank", std::to_string(*entry.rank)},
                 {"median", duration_text(timing.us.median)},
                 {"interval", duration_text(timing.us.low) + " to " + duration_text(timing.us.high)},
                 {"ratio", fmt::format("{:.2f}×", timing.ratio.median)},
                 {"rate", rate_text(timing)},
                 {"bar", fmt::format("{:.1f}", 100 * best_ratio / timing.ratio.median)}});
  return render("ranked_row.html", values);
}

std::string lab_html(const Standings& standings) {
  double best_ratio = 1;
  for (const Entry& entry : standings.entries) {
    if (entry.rank) best_ratio = std::min(best_ratio, entry.result.timing->ratio.median);
  }
  std::string rows;
  for (const Entry& entry : standings.entries) rows += row_html(entry, best_ratio);
  std::string yardsticks = "Nothing was timed.";
  if (standings.reference) yardsticks = "Reference: " + duration_text(standings.reference->us.median) + ".";
  if (standings.ceiling) yardsticks += " This machine's ceiling: " + duration_text(standings.ceiling->us.median) + ".";
  return render("lab.html",
                {{"lab", standings.lab}, {"title", standings.title}, {"yardsticks", yardsticks}, {"rows_html", rows}});
}

}  // namespace

std::string leaderboard_page(const Leaderboard& leaderboard) {
  std::string labs;
  for (const Standings& standings : leaderboard.labs) labs += lab_html(standings);
  return render("leaderboard.html", {{"title", leaderboard.title},
                                     {"machine", machine_text(leaderboard.machine)},
                                     {"style_html", render("leaderboard.css", {})},
                                     {"labs_html", labs}});
}

}  // namespace warplab
