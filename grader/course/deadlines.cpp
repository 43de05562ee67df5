#include "grader/course/deadlines.h"

#include <algorithm>
#include <climits>

namespace warplab {
namespace {

int days_between(const Moment& deadline, Moment sent, const std::string& zone, double grace_minutes) {
  if (!sent.offset && zone.empty()) sent.offset = deadline.offset;
  const std::int64_t minutes = utc_minutes(sent, zone) - utc_minutes(deadline, zone);
  if (static_cast<double>(minutes) <= grace_minutes) return 0;
  // A change of the clocks makes a day an hour longer or shorter.
  int days = std::max(1, static_cast<int>(minutes / minutes_a_day) - 1);
  while (utc_minutes(days_after(deadline, days, zone), zone) < utc_minutes(sent, zone)) ++days;
  return days;
}

}  // namespace

bool is_before_deadline(const Lab& lab, const std::string& zone) {
  const std::optional<Moment>& deadline = lab.settings.deadline;
  return deadline && days_between(*deadline, moment_now(), zone, lab.settings.scoring.grace_minutes) == 0;
}

Deadlines::Deadlines(const Semester& semester, const Lab& lab) : lab_(lab), zone_(semester.course.time_zone) {
  for (const bool for_this_lab : {false, true}) {
    for (const Extension& extension : semester.course.extensions) {
      if (extension.lab != (for_this_lab ? lab.name : "")) continue;
      for (const std::string& student : semester.students_named(extension.student, lab.name)) {
        extensions_.insert_or_assign(student, extension.deadline);
        extended_by_course_.insert(student);
      }
    }
  }
  for (const GrantedExtension& extension : semester.stored.extensions) {
    if (extension.lab != lab.name) continue;
    Moment deadline = extension.deadline;
    if (zone_.empty() && lab.settings.deadline) deadline.offset = lab.settings.deadline->offset;
    if (const std::optional<std::string> student = semester.key_of(extension.person)) extend(*student, deadline);
  }
}

void Deadlines::extend(const std::string& student, const Moment& deadline) {
  Moment& known = extensions_.try_emplace(student, deadline).first->second;
  if (utc_minutes(deadline, zone_) > utc_minutes(known, zone_)) known = deadline;
}

std::optional<Moment> Deadlines::extension_of(const std::set<std::string>& students) const {
  std::optional<Moment> latest;
  for (const std::string& student : students) {
    const auto own = extensions_.find(student);
    if (own != extensions_.end() && (!latest || utc_minutes(own->second, zone_) > utc_minutes(*latest, zone_)))
      latest = own->second;
  }
  return latest;
}

int Deadlines::days_late(const Stamp& stamp, const std::set<std::string>& students) const {
  const std::optional<Moment> extension = extension_of(students);
  // Where the course sets no deadline, Moodle's extension must not make its holder the only one who can be late.
  const bool has_deadline =
      lab_.settings.deadline || std::any_of(students.begin(), students.end(),
                                            [&](const auto& student) { return extended_by_course_.contains(student); });
  if (stamp.time && has_deadline) {
    const auto late_by = [&](const std::optional<Moment>& due) {
      return due ? days_between(*due, *stamp.time, zone_, lab_.settings.scoring.grace_minutes) : INT_MAX;
    };
    // An extension for all labs must not bring a later lab's deadline forward.
    return std::min(late_by(extension), late_by(lab_.settings.deadline));
  }
  if (stamp.late) return *stamp.late && !extension ? 1 : 0;
  const int days = stamp.days_late.value_or(0);
  const std::optional<Moment> due = deadline_of(students);
  if (!stamp.counted_from || !due) return extension ? 0 : days;
  // Only the day is known, so a deadline that has moved by part of one saves all of it.
  return std::max(0, days - days_between(*stamp.counted_from, *due, zone_, 0));
}

std::optional<Moment> Deadlines::deadline_of(const std::set<std::string>& students) const {
  const std::optional<Moment> extension = extension_of(students);
  if (!extension || !lab_.settings.deadline) return extension ? extension : lab_.settings.deadline;
  return utc_minutes(*extension, zone_) > utc_minutes(*lab_.settings.deadline, zone_) ? extension
                                                                                      : lab_.settings.deadline;
}

}  // namespace warplab
