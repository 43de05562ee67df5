#include "grader/grading/marks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "grader/ranking/standings.h"

namespace warplab {
namespace {

Roster roster_of(const std::vector<Student>& students) {
  std::vector<Person> people;
  people.reserve(students.size());
  for (const Student& student : students) {
    people.push_back({student.key, {"", student.key, student.name, student.sender.email}});
  }
  return Roster(people);
}

// Each day that has begun counts.
int days_late(Moment sent, const Moment& deadline, const std::string& zone, double grace_minutes) {
  if (!sent.offset && zone.empty()) sent.offset = deadline.offset;
  const auto minutes = static_cast<double>(utc_minutes(sent, zone) - utc_minutes(deadline, zone));
  return minutes <= grace_minutes ? 0 : static_cast<int>(std::ceil(minutes / (24 * 60)));
}

}  // namespace

Marker::Marker(const Course& course, const std::vector<Student>& students, std::vector<std::string>& notes)
    : course_(course), class_(roster_of(students)), notes_(notes) {}

std::set<std::string> Marker::trusted(const Lab& lab) {
  std::set<std::string> keys;
  for (const std::string& student : lab.trusted) keys.insert(key_of(student, "the trust"));
  return keys;
}

void Marker::mark(const Lab& lab, Standings& standings) {
  for (Entry& entry : standings.entries) fail_if_too_slow(entry.result, lab.slowest_ms);
  rank_and_score(standings.entries, lab.scoring, lab.scoring.tie_factor(lab.host_pointers));
  charge_lateness(lab, standings);
  std::map<std::string, Override> overrides;
  for (const Override& each : course_.overrides) {
    if (each.lab == lab.name) overrides[key_of(each.student, "the override")] = each;
  }
  for (Entry& entry : standings.entries) {
    if (!overrides.contains(entry.student)) continue;
    if (!entry.score) entry.score.emplace();
    entry.score->override = overrides[entry.student].score;
    entry.score->override_reason = overrides[entry.student].reason;
    entry.score->bonus_pending = false;
  }
}

// A mark hangs on it, so part of a name is not enough.
std::string Marker::key_of(const std::string& student, const std::string& rule) {
  std::set<std::size_t> found = class_.find({"", student}).people;
  if (found.empty()) found = class_.find({.system = "course", .name = student}).people;
  if (found.size() == 1) return class_.people()[*found.begin()].key;
  const std::string note =
      fmt::format("{} for '{}' in course.toml was not applied: {} of that id, address or name", rule, student,
                  found.empty() ? "there is no student" : "there are several students");
  if (std::count(notes_.begin(), notes_.end(), note) == 0) notes_.push_back(note);
  return "";
}

void Marker::charge_lateness(const Lab& lab, Standings& standings) {
  std::map<std::string, Moment> extended;
  for (const Extension& extension : course_.extensions) {
    if (extension.lab == lab.name) extended[key_of(extension.student, "the extension")] = extension.deadline;
    if (extension.lab.empty()) extended.try_emplace(key_of(extension.student, "the extension"), extension.deadline);
  }
  int unknown = 0;
  for (Entry& entry : standings.entries) {
    if (!entry.score || entry.result.verdict == Verdict::missing) continue;
    Score& score = *entry.score;
    const bool has_extension = extended.contains(entry.student);
    const std::optional<Moment> deadline = has_extension ? extended[entry.student] : lab.deadline;
    if (entry.stamp.time && deadline) {
      // An extension for all labs must not bring a later lab's deadline forward.
      const auto late_by = [&](const Moment& due) {
        return days_late(*entry.stamp.time, due, course_.time_zone, lab.scoring.grace_minutes);
      };
      score.days_late = std::min(late_by(*deadline), late_by(lab.deadline.value_or(*deadline)));
    } else if (entry.stamp.late.value_or(false) && has_extension) {
      notes_.push_back(
          fmt::format("{}: {} has an extension and no penalty, since Canvas does not say how late the file was",
                      lab.name, entry.name));
    } else if (entry.stamp.late) {
      score.days_late = *entry.stamp.late ? 1 : 0;
    } else if (deadline) {
      ++unknown;
    }
    score.late_penalty = std::min(score.days_late * lab.scoring.late_penalty_per_day, score.points + score.bonus);
  }
  if (unknown == 0) return;
  notes_.push_back(
      fmt::format("{}: no time of submission is known for {} of the files, so they have no late penalty. "
                  "Moodle's times come with its grading worksheet, as --roster",
                  lab.name, unknown));
}

}  // namespace warplab
