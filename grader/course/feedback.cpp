#include "grader/course/feedback.h"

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
  for (const auto& [file, bytes] : entry.source->files) {
    const std::string text = entry.source->text(file);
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

std::string score_text(const Score& score) {
  if (score.override) return points_text(score.total());
  std::string text = fmt::format("{} = {} points", points_text(score.total()),
                                 points_text(score.points - score.for_speed - score.by_hand));
  if (score.for_speed > 0) text += " + " + points_text(score.for_speed) + " for speed";
  if (score.by_hand > 0) text += " + " + points_text(score.by_hand) + " marked by hand";
  return text + fmt::format(" + {} bonus − {} for lateness", points_text(score.bonus), points_text(score.late_penalty));
}

std::string facts_html(const Feedback::Lab& lab) {
  std::string html;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) html += render("pair.html", {{"name", name}, {"value", value}});
  };
  const Entry& entry = *lab.entry;
  const Result& result = entry.result;
  if (lab.with_score) add("Score", entry.score ? score_text(*entry.score) : "none yet; this is not a zero");
  if (lab.with_score && entry.score) add("Note", score_remark(*entry.score));
  if (!lab.standings->of_the_class) add("Note", "this lab is not assigned, and counts in no total");
  if (const std::optional<Group>& group = entry.group)
    add("Group", group->name + (group->pseudonym.empty() ? "" : ", on the leaderboard " + group->pseudonym));
  if (entry.attempts > 1) add("Attempts", fmt::format("{}; this is the one that counts", entry.attempts));
  if (entry.rank) add("Rank", std::to_string(*entry.rank));
  if (result.timing) {
    add("Time", fmt::format("{}, which is {:.2f}× the reference's", duration_text(result.timing->us.median),
                            result.timing->ratio.median));
  }
  if (result.cases && result.verdict != Verdict::timeout)
    add("Cases", fmt::format("{} of {} have the right values", result.cases->right, result.cases->total));
  // A reason that is not about a file of the student's own may name other students.
  if (!has_error(result.findings))
    add("Remark",
        result.file.empty() && !result.reason.empty() ? "the instructor has yet to settle this" : explanation(result));
  add("SHA-256", result.sha256);
  add("Printed", result.printed);
  return html;
}

}  // namespace

std::map<std::string, Feedback> feedback_by_student(const Leaderboard& leaderboard) {
  std::map<std::string, Feedback> all;
  for (const Standings& standings : leaderboard.labs) {
    for (const Entry& entry : standings.entries) {
      Feedback& own =
          all.try_emplace(entry.student, Feedback{leaderboard.title, entry.name, entry.pseudonym}).first->second;
      own.labs.push_back({&standings, &entry});
    }
  }
  for (const Unused& file : leaderboard.unused) {
    for (const std::string& student : file.students) {
      if (all.contains(student)) all.at(student).unused.push_back(&file);
    }
  }
  for (const Total& total : leaderboard.totals) {
    Feedback& own = all.at(total.student);
    if (total.score && own.labs.size() > 1)
      own.total =
          fmt::format("Your total so far is {} of {}.", points_text(*total.score), points_text(leaderboard.full_total));
  }
  return all;
}

std::string feedback_page(const Feedback& feedback) {
  std::string labs;
  for (const Feedback::Lab& lab : feedback.labs) {
    labs += render("feedback/lab.html", {{"lab", lab.standings->lab},
                                         {"verdict", std::string(name_of(lab.entry->result.verdict))},
                                         {"facts_html", facts_html(lab)},
                                         {"source_html", source_html(*lab.entry)}});
  }
  std::string unused;
  for (const Unused* file : feedback.unused)
    unused += render("pair.html", {{"name", file->file}, {"value", file->reason}});
  if (!unused.empty()) labs += render("list.html", {{"heading", "Files that were not graded"}, {"pairs_html", unused}});
  const std::string body =
      render("feedback/body.html",
             {{"title", feedback.title},
              {"name", feedback.name},
              {"pseudonym", feedback.pseudonym.empty() ? "" : "On the leaderboard you are " + feedback.pseudonym + "."},
              {"total", feedback.total},
              {"labs_html", labs}});
  return render_page(feedback.title + ": feedback", body);
}

}  // namespace warplab
