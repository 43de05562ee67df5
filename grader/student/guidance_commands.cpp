// hint, and warplab with no command.
#include <fmt/format.h>

#include "common/text.h"
#include "grader/check/evaluate.h"
#include "grader/compile/read_source.h"
#include "grader/config/course_rules.h"
#include "grader/machine/probe.h"
#include "grader/report/terminal.h"
#include "grader/report/wording.h"
#include "grader/student/assignment.h"
#include "grader/student/commands.h"
#include "grader/student/hints.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

struct Topic {
  std::string name;
  std::string heading;
  Hints hints;
};

Topic topic_for(const Installation& installation, const Lab& lab, const Result& result, const History& history) {
  const Finding* const error = first_error(result.findings);
  if (error == nullptr) {
    const Version* const timed = history.version(result.sha256);
    const Hints hints =
        hints_to_climb(lab, timed != nullptr && timed->ratio > 0 ? std::optional(timed->ratio) : std::nullopt);
    return {fmt::format("{} steps from the top", hints.size()),
            hints.empty() ? "Your file is right, and there is no hint left." : "Your file is right. To make it faster:",
            hints};
  }
  if (error->nothing_written && !hints_to_start(lab).empty())
    return {"start", "Your file writes nothing yet.", hints_to_start(lab)};
  Hints hints = hints_on(installation, error->kind);
  if (!error->hint.empty()) hints.push_back("In your file: " + error->hint);
  return {std::string(name_of(error->kind)), fmt::format("{}: {}", name_of(error->kind), explanation(result)), hints};
}

struct LabState {
  std::string state;
  bool done = false;
};

LabState state_of(const Lab& lab) {
  const History history(lab.starter, lab.name);
  if (history.verdict.empty()) return {"not checked yet"};
  try {
    if (sha256_of(read_source(lab, lab.starter, "")) != history.checked_sha256) return {"changed since it was checked"};
  } catch (const InputError&) {
    return {"its file cannot be read"};
  }
  if (history.verdict != name_of(Verdict::accepted)) return {history.verdict};
  const Version* const timed = history.version(history.checked_sha256);
  if (timed == nullptr) return {"done", true};
  return {"done, in " + duration_text(timed->us) +
              (timed->ratio > 0 ? fmt::format(", {:.2f}× the reference's time", timed->ratio) : ""),
          true};
}

}  // namespace

ExitCode hint_command(const FileOptions& options, const Invocation& invocation) {
  const Assignment assignment = open_assignment(invocation.installation, options);
  const Result result =
      evaluate(assignment.lab, assignment.source, testbed_for(invocation, assignment.lab, options), Seed()).result;
  if (!is_decided(result.verdict)) {
    invocation.console.print(result_text(result));
    return exit_no_verdict;
  }
  History history = assignment.history();
  const Topic topic = topic_for(invocation.installation, assignment.lab, result, history);
  const int count = static_cast<int>(topic.hints.size());
  history.hints_shown = std::min(count, 1 + (history.hint_topic == topic.name ? history.hints_shown : 0));
  history.hint_topic = topic.name;
  const int shown = history.save() ? history.hints_shown : count;
  std::string text = topic.heading + "\n";
  for (int step = 0; step < shown; ++step) text += fmt::format("  {}. {}\n", step + 1, topic.hints[step]);
  invocation.console.print(printable(
      text +
      (shown < count ? fmt::format("Try that first. Ask again for the next; there are {} in all.\n", count) : "")));
  return exit_accepted;
}

ExitCode status_command(const Invocation& invocation) {
  const CourseRules course = load_course_rules(invocation.installation);
  std::vector<std::vector<std::string>> rows;
  const Lab* next = nullptr;
  const Machine machine = invocation.testbed(Probe::cpu_only).machine;
  for (const Lab& lab : course.labs) {
    if (const auto obstacle = obstacle_to(lab, machine); !lab.cuda() && obstacle) {
      rows.push_back({" ", lab.name, "needs another machine: " + *obstacle});
      continue;
    }
    const LabState own = state_of(lab);
    rows.push_back({own.done ? "✓" : " ", lab.name, own.state});
    if (!own.done && next == nullptr) next = &lab;
  }
  const std::string advice =
      next == nullptr
          ? "Nothing is left to get right here. Next, make a lab faster: warplab bench LAB, then warplab hint LAB.\n"
          : fmt::format("Next: read {}, fill in {}, and run\n  warplab watch {}\n",
                        fs::proximate(next->folder / "README.md").string(), fs::proximate(next->starter).string(),
                        next->name);
  invocation.console.print(table_text(rows) + "\n" + printable(advice) + "warplab --help lists the commands.\n");
  return exit_accepted;
}

}  // namespace warplab
