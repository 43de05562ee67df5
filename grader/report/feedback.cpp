#include "grader/report/feedback.h"

#include <fmt/core.h>

#include "common/text.h"
#include "grader/report/html.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

std::string finding_html(const Finding& finding) {
  return render("feedback/finding.html", {{"severity", finding.severity == Severity::error ? "error" : "warning"},
                                          {"kind", std::string(name_of(finding.kind))},
                                          {"case", finding.case_name.empty() ? "" : "in case " + finding.case_name},
                                          {"message", finding.message},
                                          {"hint", finding.hint}});
}

// Each finding stands under the line that it blames. Those with no line come first.
std::string source_html(const Entry& entry) {
  std::string html;
  std::map<std::pair<std::string, int>, std::string> remarks;
  for (const Finding& finding : entry.result.findings) {
    if (finding.places.empty() || !entry.source) html += finding_html(finding);
    for (const Place& place : finding.places) {
      std::string& remark = remarks[{place.file, place.line}];
      if (!place.remark.empty()) remark += render("feedback/remark.html", {{"text", place.remark}});
      if (&place == &finding.places.front()) remark += finding_html(finding);
    }
  }
  if (!entry.source) return html;
  std::string headers;
  for (const auto& [file, text] : entry.source->files) {
    const std::string shown = entry.source->shown_name(file);
    std::string lines;
    int number = 0;
    for (const std::string_view line : split(text, '\n')) {
      const auto remark = remarks.extract({shown, ++number});
      lines +=
          render("feedback/line.html",
                 {{"number", std::to_string(number)}, {"text", std::string(line)}, {"class", remark ? "blamed" : ""}});
      if (remark) lines += remark.mapped();
    }
    (file == entry.source->main ? html : headers) +=
        render("feedback/file.html", {{"file", shown}, {"lines_html", lines}});
  }
  for (const auto& past_the_end : remarks) html += past_the_end.second;
  return html + headers;
}

std::string facts_html(const Standings& standings, const Entry& entry) {
  std::string html;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) html += render("pair.html", {{"name", name}, {"value", value}});
  };
  const Result& result = entry.result;
  if (const std::optional<Score>& score = entry.score) {
    add("Score", score->override ? fmt::format("{:g}", score->total())
                                 : fmt::format("{:g} = {:g} points + {:g} bonus − {:g} for lateness", score->total(),
                                               score->points, score->bonus, score->late_penalty));
    add("Note", score_remark(*score));
  } else {
    add("Score", "none yet; this is not a zero");
  }
  if (entry.rank) add("Rank", std::to_string(*entry.rank));
  if (result.timing) {
    add("Time", fmt::format("{}, which is {:.2f}× the reference's {}", duration_text(result.timing->us.median),
                            result.timing->ratio.median, duration_text(standings.reference->us.median)));
  }
  if (!has_error(result.findings))
    add("Remark", result.file.empty() && !result.reason.empty() ? "the instructor must say which file is yours"
                                                                : explanation(result));
  add("SHA-256", result.sha256);
  add("Printed", result.printed);
  return html;
}

}  // namespace

std::vector<Feedback> feedback_pages(const Leaderboard& leaderboard) {
  std::map<std::string, Feedback> pages;
  for (const Standings& standings : leaderboard.labs) {
    for (const Entry& entry : standings.entries) {
      pages.try_emplace(entry.student, Feedback{&entry, ""}).first->second.page +=
          render("feedback/lab.html", {{"lab", standings.lab},
                                       {"verdict", std::string(name_of(entry.result.verdict))},
                                       {"facts_html", facts_html(standings, entry)},
                                       {"source_html", source_html(entry)}});
    }
  }
  std::map<std::string, std::string> unused;
  for (const Unused& file : leaderboard.unused)
    unused[file.student] += render("pair.html", {{"name", file.file}, {"value", file.reason}});
  std::vector<Feedback> found;
  for (const auto& [student, feedback] : pages) {
    const Entry& entry = *feedback.student;
    const std::string others =
        unused[student].empty()
            ? ""
            : render("list.html", {{"heading", "Files that were not graded"}, {"pairs_html", unused[student]}});
    const std::string body =
        render("feedback/body.html",
               {{"title", leaderboard.title},
                {"name", entry.name},
                {"pseudonym", entry.pseudonym.empty() ? "" : "On the leaderboard you are " + entry.pseudonym + "."},
                {"labs_html", feedback.page + others}});
    found.push_back({&entry, render_page(leaderboard.title + ": feedback", body)});
  }
  return found;
}

}  // namespace warplab
