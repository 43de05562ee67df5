#include "grader/author/handout.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "grader/report/wording.h"

namespace warplab {
namespace {

constexpr std::string_view end_marker = "<!-- end -->\n";

std::string with_part(const std::string& page, std::string_view marker, const std::string& text) {
  const std::size_t start = page.find(marker);
  const std::size_t end = page.find(end_marker, start);
  return end == std::string::npos ? page : page.substr(0, start) + text + page.substr(end + end_marker.size());
}

// The table of problems keeps only the assigned labs.
std::string without_other_labs(const std::string& page, const Course& course) {
  std::string kept;
  for (const std::string_view line : split(page, '\n')) {
    const std::string_view folder = between(line, "](labs/", "/README.md) | ");
    if (!line.starts_with("| [") || folder.empty()) {
      kept.append(line).append("\n");
      continue;
    }
    std::vector<std::string> names;
    for (const Lab& lab : course.labs) {
      if (lab.folder.filename() == folder) names.push_back("`" + lab.name + "`");
    }
    if (!names.empty()) kept += replace_all(line, between(line, "/README.md) | ", " |"), join(names, ", ")) + "\n";
  }
  return kept;
}

std::string labs_text(const Course& course) {
  const bool weighted =
      std::any_of(course.labs.begin(), course.labs.end(), [](auto& lab) { return lab.settings.scoring.weight != 1; });
  std::string text = fmt::format("| lab | points |{} deadline{} |\n|---|--:|{}---|\n", weighted ? " weight |" : "",
                                 course.time_zone.empty() ? "" : ", " + course.time_zone, weighted ? "--:|" : "");
  for (const Lab& lab : course.labs) {
    text += fmt::format("| [`{}`](labs/{}/README.md) | {} |{} {} |\n", lab.name, lab.folder.filename().string(),
                        points_text(lab.settings.scoring.full_points()),
                        weighted ? " " + points_text(lab.settings.scoring.weight) + " |" : "",
                        lab.settings.deadline ? moment_text(*lab.settings.deadline) : "not set here");
  }
  const std::string page = read_text(course.labs.front().kit_root() / "assets/student_copy/course.md");
  return replace_all(replace_all(page, "{{labs}}\n", text), "{{server}}\n", server_section(course));
}

std::vector<std::string> rules_of(const Lab& lab) {
  const Scoring& scoring = lab.settings.scoring;
  std::vector<std::string> rules;
  const auto add = [&](double amount, std::string_view sentence) {
    if (amount > 0) rules.push_back(replace_all(sentence, "#", points_text(amount)));
  };
  add(scoring.points, "A right file earns # points.");
  add(lab.settings.slowest_ms.value_or(0), "A call must take at most # ms.");
  add(scoring.points_for_building, "A rejected file that builds within the rules earns # points.");
  add(scoring.points_for_cases, "A rejected file earns up to # points for the share of cases that it gets right.");
  add(scoring.points_with_fault, "Right values with a memory fault or a race earn # points in all.");
  add(scoring.points_for_speed,
      "Speed earns up to # more points: all at the reference's time, and half at twice that.");
  add(scoring.points_by_hand, "Up to # more points are marked by hand.");
  if (lab.ranked) {
    std::vector<std::string> bonuses;
    for (const double bonus : scoring.place_bonus) bonuses.push_back(points_text(bonus));
    if (!bonuses.empty()) rules.push_back("The fastest files earn a bonus, by place: " + join(bonuses, ", ") + ".");
    add(scoring.reference_bonus, "Matching the reference earns a bonus of #, unless your place earns more.");
    add(lab.host_pointers() ? scoring.cpu_margin_percent : scoring.gpu_margin_percent,
        "Times within #% of each other tie.");
  }
  add(scoring.late_penalty_per_day, "Each late day that has begun costs # points.");
  add(scoring.late_percent_per_day, "Each late day that has begun costs #% of your score.");
  if (scoring.late_cap_percent < 100) add(scoring.late_cap_percent, "Lateness costs at most #% of your score.");
  add(scoring.grace_minutes, "Up to # minutes after the deadline is not yet late.");
  rules.emplace_back(scoring.attempt == Scoring::Attempt::best ? "Your best attempt counts, after any late penalty."
                                                               : "Your latest attempt counts.");
  return rules;
}

// A rule names its labs unless it holds for all.
std::string score_text(const Course& course) {
  std::vector<std::string> rules;
  std::map<std::string, std::vector<std::string>> labs;
  for (const Lab& lab : course.labs) {
    auto next = rules.begin();
    for (const std::string& rule : rules_of(lab)) {
      next = (labs.contains(rule) ? std::find(rules.begin(), rules.end(), rule) : rules.insert(next, rule)) + 1;
      labs[rule].push_back("`" + lab.name + "`");
    }
  }
  std::string text;
  for (const std::string& rule : rules)
    text += "- " + (labs[rule].size() == course.labs.size() ? "" : join(labs[rule], ", ") + ": ") + rule + "\n";
  return text;
}

}  // namespace

std::string server_section(const Course& course) {
  if (!course.server.url) return "";
  const std::string section = read_text(course.labs.front().kit_root() / "assets/student_copy/server.md");
  return replace_all(section, "{{url}}", *course.server.url);
}

std::string handout_for(const Course& course, const std::string& handout) {
  const std::string page = with_part(without_other_labs(handout, course), "<!-- course -->", labs_text(course));
  return with_part(page, "<!-- score -->", score_text(course));
}

}  // namespace warplab
