#include "grader/server/classroom.h"

#include <array>
#include <ctime>

#include "grader/config/labs.h"
#include "grader/course/receipts.h"
#include "grader/course/store.h"

namespace warplab::server {

Classroom::Classroom(const Installation& installation, const std::filesystem::path& folder)
    : semester_(installation, Store(installation, folder, Store::Access::read).load_settings()),
      course_(parse_course(installation, semester_.stored.course)) {
  for (const Person& each : semester_.stored.roster.people()) people_[each.key] = &each;
  for (const Lab& lab : semester_.course.labs) deadlines_.try_emplace(lab.name, semester_, lab);
}

const Person* Classroom::person(const std::string& key) const {
  const auto found = people_.find(key);
  return found == people_.end() ? nullptr : found->second;
}

std::set<std::string> Classroom::team_of(const std::string& student, const Lab& lab) const {
  std::set<std::string> team{student};
  for (const Person* partner : partners_of(student, lab, semester_.stored.roster)) team.insert(partner->key);
  return team;
}

std::optional<std::int64_t> Classroom::deadline_of(const std::string& student, const Lab& lab) const {
  const std::optional<Moment> deadline = deadlines_.at(lab.name).deadline_of(team_of(student, lab));
  return deadline ? std::optional(60 * utc_minutes(*deadline, course_.time_zone)) : std::nullopt;
}

bool Classroom::is_late(const std::string& student, const std::string& lab, std::int64_t received) const {
  return deadlines_.contains(lab) &&
         deadlines_.at(lab).days_late({.time = Moment{received / 60, 0}},
                                      team_of(student, find_lab(semester_.course.labs, lab))) > 0;
}

std::string utc_text(std::int64_t seconds) {
  const std::time_t time = seconds;
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&time, &parts))};
}

}  // namespace warplab::server
