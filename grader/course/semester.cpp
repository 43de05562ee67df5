#include "grader/course/semester.h"

#include <fmt/format.h>

#include <algorithm>

#include "grader/config/labs.h"
#include "grader/course/names.h"

namespace warplab {
namespace {

bool has_lab(const Course& course, const std::string& name) {
  return std::any_of(course.labs.begin(), course.labs.end(), [&](const Lab& lab) { return lab.name == name; });
}

// The earlier course's exceptions go first, so that the present one's replace them.
void add_earlier_lab(Course& course, const Course& earlier, const std::string& name) {
  course.labs.push_back(earlier.find(name));
  if (course.time_zone.empty()) course.time_zone = earlier.time_zone;
  std::vector<Extension> extensions;
  for (const Extension& each : earlier.extensions) {
    if (each.lab.empty() || each.lab == name) extensions.push_back({each.student, name, each.deadline});
  }
  course.extensions.insert(course.extensions.begin(), extensions.begin(), extensions.end());
  std::vector<Override> overrides = earlier.overrides;
  std::erase_if(overrides, [&](const Override& each) { return each.lab != name; });
  course.overrides.insert(course.overrides.begin(), overrides.begin(), overrides.end());
}

std::optional<std::string> student_named(const Semester& semester, const std::string& text, const std::string& lab) {
  const std::set<std::string> keys = semester.directory.find(text);
  if (keys.size() == 1) return *keys.begin();
  const auto meaning = semester.stored.meanings.find({lab, text});
  return meaning == semester.stored.meanings.end() ? std::nullopt : semester.key_of(meaning->second);
}

}  // namespace

Course course_of(const Installation& installation, const Stored& stored) {
  Course course = parse_course(installation, stored.course);
  for (const auto& [name, lab] : stored.labs) {
    if (lab.rules.text == stored.course.text && has_lab(course, name)) continue;
    std::erase_if(course.labs, [&name = name](const Lab& each) { return each.name == name; });
    add_earlier_lab(course, parse_course(installation, lab.rules), name);
  }
  std::sort(course.labs.begin(), course.labs.end(),
            [](const Lab& left, const Lab& right) { return left.order < right.order; });
  return course;
}

Semester::Semester(const Installation& installation, Stored all)
    : stored(std::move(all)),
      course(course_of(installation, stored)),
      filing(file_submissions(stored)),
      directory(filing.students) {
  remember_meanings();
}

std::optional<std::string> Semester::key_of(const Link& person) const {
  std::set<std::string> keys = directory.find(person.key);
  if (keys.empty() && !stored.departed.contains(person.key)) keys = directory.find(person.identity.name);
  return keys.size() == 1 ? std::optional(*keys.begin()) : std::nullopt;
}

void Semester::remember_meanings() {
  for (const Lab* lab : labs()) {
    std::vector<std::string> texts(lab->settings.trusted.begin(), lab->settings.trusted.end());
    const auto add = [&](const auto& rules) {
      for (const auto& rule : rules) {
        if (rule.lab.empty() || rule.lab == lab->name) texts.push_back(rule.student);
      }
    };
    add(course.overrides);
    add(course.extensions);
    add(stored.hand_marks);
    for (const std::string& text : texts) {
      const std::optional<std::string> key = student_named(*this, text, lab->name);
      if (key) stored.meanings[{lab->name, text}] = {*key, {.name = filing.students.at(*key).name}};
    }
  }
}

std::vector<const Lab*> Semester::labs() const {
  std::set<std::string> handed_in;
  for (const Submission& submission : stored.submissions) {
    if (submission.names_lab && submission.withdrawal == 0) handed_in.insert(submission.lab);
  }
  std::vector<const Lab*> open;
  for (const Lab& lab : course.labs) {
    const auto record = stored.labs.find(lab.name);
    if (record != stored.labs.end() && (record->second.named || handed_in.contains(lab.name))) open.push_back(&lab);
  }
  return open;
}

std::set<std::string> Semester::students_named(const std::string& text, const std::string& lab) const {
  if (const std::optional<std::string> key = student_named(*this, text, lab)) return {*key};
  if (!directory.find(text).empty()) return {};
  std::set<std::string> keys;
  for (const Submission& submission : stored.submissions) {
    if (submission.lab != lab || submission.group.empty() || folded(submission.group) != folded(text)) continue;
    for (const Sender& member : submission.owners()) keys.insert(member.student);
  }
  return keys;
}

std::string student_meant(const Semester& semester, const std::string& text) {
  const std::set<std::string> keys = semester.directory.find(text, true);
  if (keys.size() == 1) return *keys.begin();
  throw InputError(keys.empty() ? fmt::format("the results have no student named '{}'", text)
                                : fmt::format("'{}' could be {}", text, join({keys.begin(), keys.end()}, " or ")));
}

}  // namespace warplab
