#include "grader/course/feedback.h"

#include <fmt/format.h>

#include "common/text.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

View finding_view(const Finding& finding) {
  return {{{"severity", finding.severity == Severity::error ? "error" : "warning"},
           {"kind", std::string(name_of(finding.kind))},
           {"case", finding.case_name},
           {"message", finding.message},
           {"hint", finding.hint}}};
}

// What stands under the source's lines, by file and line number.
using Annotations = std::map<std::pair<std::string, int>, std::vector<View>>;

View file_view(const Source& source, const std::string& file, Annotations& annotations) {
  const std::string text = source.text(file);
  const std::string shown = source.shown_name(file);
  View view{{{"file", shown}}};
  std::vector<View>& lines = view.lists["lines"];
  for (const std::string_view line : split(text, '\n')) {
    const int number = static_cast<int>(lines.size()) + 1;
    auto& texts = lines.emplace_back().texts;
    texts.emplace("number", std::to_string(number));
    texts.emplace("text", line);
    if (auto under = annotations.extract({shown, number})) {
      texts["class"] = "blamed";
      lines.back().lists["annotations"] = std::move(under.mapped());
    }
  }
  return view;
}

// Each finding stands under the line that it blames. Those with no such line come first.
void add_source(View& lab, const Entry& entry) {
  std::vector<View>& unplaced = lab.lists["unplaced"];
  Annotations annotations;
  for (const Finding& finding : entry.result.findings) {
    if (finding.places.empty()) unplaced.push_back(finding_view(finding));
    for (const Place& place : finding.places) {
      View annotation = &place == &finding.places.front() ? finding_view(finding) : View{};
      if (entry.source) annotation.texts["remark"] = place.remark;
      annotations[{place.file, place.line}].push_back(annotation);
    }
  }
  if (const std::shared_ptr<const Source>& source = entry.source) {
    lab.lists["files"].push_back(file_view(*source, source->main, annotations));
    for (const auto& [file, bytes] : source->files) {
      if (file != source->main) lab.lists["files"].push_back(file_view(*source, file, annotations));
    }
  }
  for (const auto& [place, left_over] : annotations)
    unplaced.insert(unplaced.end(), left_over.begin(), left_over.end());
}

std::string score_text(const Score& score) {
  if (score.override) return points_text(score.total());
  std::string text = fmt::format("{} = {} points", points_text(score.total()),
                                 points_text(score.points - score.for_speed - score.by_hand));
  if (score.for_speed > 0) text += " + " + points_text(score.for_speed) + " for speed";
  if (score.by_hand > 0) text += " + " + points_text(score.by_hand) + " marked by hand";
  return text + fmt::format(" + {} bonus − {} for lateness", points_text(score.bonus), points_text(score.late_penalty));
}

std::vector<View> facts_of(const Feedback::Lab& lab) {
  std::vector<View> facts;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty()) facts.push_back({{{"name", name}, {"value", value}}});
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
  return facts;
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

std::string feedback_page(const Templates& templates, const Feedback& feedback) {
  View page{{{"title", feedback.title},
             {"page", "feedback"},
             {"name", feedback.name},
             {"pseudonym", feedback.pseudonym},
             {"total", feedback.total}}};
  for (const Feedback::Lab& lab : feedback.labs) {
    View& view = page.lists["labs"].emplace_back();
    view.texts = {{"lab", lab.standings->lab}, {"verdict", std::string(name_of(lab.entry->result.verdict))}};
    view.lists["facts"] = facts_of(lab);
    add_source(view, *lab.entry);
  }
  std::vector<View> unused;
  unused.reserve(feedback.unused.size());
  for (const Unused* file : feedback.unused) unused.push_back({{{"name", file->file}, {"value", file->reason}}});
  page.lists["unused"] = listing("Files that were not graded", unused);
  return templates.render("feedback_html", page);
}

}  // namespace warplab
