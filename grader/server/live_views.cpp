#include "grader/server/live_views.h"

#include "grader/base/sha256.h"
#include "grader/config/labs.h"
#include "grader/course/deadlines.h"
#include "grader/course/leaderboard_page.h"
#include "grader/course/open_marks.h"
#include "grader/report/json.h"
#include "grader/report/json_values.h"
#include "grader/server/classroom.h"
#include "grader/server/live_files.h"

namespace warplab::server {
namespace {

template <class Value>
JsonValue value_or_null(const std::optional<Value>& value) {
  return value ? JsonValue(*value) : JsonValue();
}

JsonValue median_of(const Entry& entry, Estimate Timing::*figure) {
  return entry.rank ? JsonValue(rounded(((*entry.result.timing).*figure).median)) : JsonValue();
}

const char* state_name_of(const Contest& contest) {
  return contest_state_names.at(static_cast<std::size_t>(contest.state));
}

std::string board_json(const std::string& lab, const Contest& contest, const Leaderboard& public_board) {
  JsonValue board{{"lab", lab},
                  {"state", state_name_of(contest)},
                  {"frozen_at", contest.frozen_at ? JsonValue(utc_text(*contest.frozen_at)) : JsonValue()},
                  {"reference_us", nullptr},
                  {"entries", JsonValue::array()}};
  for (const Standings& standings : public_board.labs) {
    if (standings.lab != lab) continue;
    if (standings.reference) board["reference_us"] = rounded(standings.reference->us.median);
    JsonValue& entries = board["entries"];
    for (const Entry& entry : standings.entries) {
      entries.push_back({{"name", entry.name},
                         {"rank", value_or_null(entry.rank)},
                         {"median_us", median_of(entry, &Timing::us)},
                         {"ratio", median_of(entry, &Timing::ratio)},
                         {"late", entry.days_late > 0}});
    }
  }
  return compact_text(board);
}

JsonValue look_at(const std::string& text, const JsonValue& lab, const std::vector<std::string>& students,
                  std::optional<std::int64_t> attempt = {}) {
  return {{"text", text}, {"lab", lab}, {"students", students}, {"attempt", value_or_null(attempt)}};
}

// It leaves out the marks that only wait for the queue, or for the lab to close.
JsonValue needs_a_look(const Semester& semester, const Contests& contests) {
  JsonValue looks = JsonValue::array();
  for (const Standings& standings : contests.live.labs) {
    const Lab& lab = find_lab(semester.course.labs, standings.lab);
    const Contest& contest = contests.by_lab.at(lab.name);
    const bool is_open = lab.settings.deadline ? is_before_deadline(lab, semester.course.time_zone)
                                               : contest.state != Contest::State::final;
    std::map<std::pair<std::string, std::optional<std::int64_t>>, std::vector<std::string>> names;
    for (const Entry& entry : standings.entries) {
      const std::optional<Timing>& timing = entry.result.timing;
      if (timing && timing->held) names[{"the time is held: " + *timing->held, entry.receipt}].push_back(entry.name);
      const bool waits = entry.attempts == 0 ? is_open : contest.queued.contains(entry.receipt.value_or(0));
      if (entry.score || waits) continue;
      names[{entry.advice, is_decided(entry.result.verdict) ? std::nullopt : entry.receipt}].push_back(entry.name);
    }
    for (const auto& [cause, students] : names)
      looks.push_back(look_at(cause.first, standings.lab, students, cause.second));
  }
  for (const std::string& note : other_notes_of(contests.live)) looks.push_back(look_at(note, nullptr, {}));
  return looks;
}

JsonValue mark_json(const Entry& entry) {
  return {{"verdict", name_of(entry.result.verdict)},
          {"rank", value_or_null(entry.rank)},
          {"median_us", median_of(entry, &Timing::us)},
          {"score", entry.score ? amount(entry.score->total()) : JsonValue()},
          {"bonus_pending", entry.score && entry.score->bonus_pending},
          {"days_late", entry.days_late},
          {"attempt", value_or_null(entry.receipt)}};
}

std::string class_json(const Semester& semester, const Contests& contests) {
  const Stored& stored = semester.stored;
  std::map<std::string, JsonValue> students;
  for (const auto& [key, student] : semester.filing.students) {
    const bool has_pseudonym = stored.uses_pseudonyms && stored.pseudonyms.contains(key);
    students[key] = {{"student", key},
                     {"name", student.name},
                     {"pseudonym", has_pseudonym ? JsonValue(stored.pseudonyms.at(key)) : JsonValue()},
                     {"total", nullptr},
                     {"labs", JsonValue::object()}};
  }
  for (const Total& total : contests.live.totals) {
    if (total.score) students[total.student]["total"] = amount(*total.score);
  }
  JsonValue labs = JsonValue::array();
  for (const Standings& standings : contests.live.labs) {
    labs.push_back({{"lab", standings.lab}, {"state", state_name_of(contests.by_lab.at(standings.lab))}});
    for (const Entry& entry : standings.entries) {
      if (entry.attempts > 0 || entry.score) students[entry.student]["labs"][standings.lab] = mark_json(entry);
    }
  }
  JsonValue view{{"labs", labs}, {"needs_a_look", needs_a_look(semester, contests)}, {"students", JsonValue::array()}};
  for (auto& [key, student] : students) view["students"].push_back(std::move(student));
  return compact_text(view);
}

std::string own_parts(const Leaderboard& leaderboard) {
  std::map<std::string, JsonValue> parts;
  for (const Standings& standings : leaderboard.labs) {
    for (const Entry& entry : standings.entries) {
      if (entry.attempts > 0)
        parts[entry.student][standings.lab] = {{"board_name", shown_name(entry)},
                                               {"counts", value_or_null(entry.receipt)}};
    }
  }
  std::string lines;
  for (const auto& [student, labs] : parts) lines += sha256(student) + " " + compact_text(labs) + "\n";
  return lines;
}

}  // namespace

std::map<std::string, std::string> live_views(const Semester& semester, const Contests& contests) {
  const Leaderboard public_board = public_part(contests.shown);
  std::map<std::string, std::string> views;
  views[public_name] = leaderboard_json(public_board);
  views[class_name] = class_json(semester, contests);
  views[own_parts_name] = own_parts(contests.live);
  for (const auto& [lab, contest] : contests.by_lab) views[board_name(lab)] = board_json(lab, contest, public_board);
  return views;
}

}  // namespace warplab::server
