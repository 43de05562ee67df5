#include "grader/server/class_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/input_error.h"
#include "grader/course/arrival.h"
#include "grader/server/limits.h"

namespace warplab::server {
namespace {

// A column named group may also hold the class's sections, whose members must not share their marks.
void refuse_large_groups(const Roster& roster, const Course& course) {
  const auto shared =
      std::find_if(course.labs.begin(), course.labs.end(), [](const Lab& lab) { return !lab.settings.individual; });
  if (roster.is_worksheet() || shared == course.labs.end()) return;
  for (const Person& person : roster.people()) {
    const std::size_t size = roster.members_of(person.group).size();
    if (size <= largest_group) continue;
    throw InputError(fmt::format(
        "the roster's group '{}' has {} members, and the limit for a team is {}. Rename the roster's column "
        "group, or set labs.{}.individual = true",
        person.group, size, largest_group, shared->name));
  }
}

}  // namespace

Semester with_class_files(const Installation& installation, Stored stored, const ClassFiles& files) {
  add_arrival(installation, stored, {.course = files.course, .roster = files.roster, .encoding = files.encoding});
  if (stored.roster.empty())
    throw InputError("the server needs to know the students; give it a gradebook or a list with --roster");
  refuse_large_groups(stored.roster, parse_course(installation, stored.course));
  open_for_serving(installation, stored);
  return {installation, std::move(stored)};
}

void open_for_serving(const Installation& installation, Stored& stored) {
  const Course course = parse_course(installation, stored.course);
  stored.uses_pseudonyms = course.pseudonyms.value_or(true);
  for (const Lab& lab : course.labs) stored.labs.try_emplace(lab.name, StoredLab{stored.course});
}

}  // namespace warplab::server
