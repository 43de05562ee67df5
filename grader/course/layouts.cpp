#include "grader/course/layouts.h"

#include <algorithm>

#include "grader/course/file_kinds.h"
#include "grader/course/lms/system.h"
#include "grader/course/names.h"
#include "grader/course/which_lab.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

// An item's path below the wrapper, as its first part and the rest.
struct Located {
  const Item* item;
  std::string head;
  fs::path rest;

  bool in_folder() const { return !rest.empty() || item->folder; }
  bool leaves_download() const { return head == ".." || head.empty() || head == "/"; }
  fs::path below(const std::string& file) const { return rest.empty() ? fs::path(file) : file / rest; }
};

std::vector<Located> locate(const Download& download, const fs::path& wrapper) {
  std::vector<Located> all;
  for (const Item& item : download.items) {
    if (lies_in(wrapper, item.path)) continue;
    const fs::path path =
        !wrapper.empty() && lies_in(item.path, wrapper) ? item.path.lexically_relative(wrapper) : item.path;
    Located& located = all.emplace_back(Located{&item, *path.begin(), {}});
    if (path.has_parent_path()) located.rest = path.lexically_relative(located.head);
  }
  return all;
}

// The part of a name that follows a lab's name or the mailed prefix.
std::optional<std::string> student_in(const std::string& head, const std::vector<Lab>& labs) {
  const std::string stem = bare_stem(head);
  const Lab* const lab = lab_starting(stem, labs);
  if (lab == nullptr && !lower_case(stem).starts_with(mailed_prefix)) return std::nullopt;
  return stem.substr(std::min(lab == nullptr ? mailed_prefix.size() : lab->name.size() + 1, stem.size()));
}

// One level of a download: the items below a wrapper, and what a course system makes of their names.
struct Level {
  fs::path wrapper;
  std::vector<Located> located;
  TopItems tops{};
  ReadNames names{};
};

// A student chooses the end of a name, and can make it look like another system's name for someone else. So only the
// system that reads the most names reads any.
Level level_below(const fs::path& wrapper, const Download& download, const std::vector<Lab>& labs) {
  Level level{wrapper, locate(download, wrapper)};
  for (const Located& at : level.located) {
    if (at.leaves_download() || level.tops.contains(at.head)) continue;
    level.tops[at.head] = {at.in_folder() && !is_container(at.head), student_in(at.head, labs).has_value(),
                           at.rest.empty() ? at.item->stored : ""};
  }
  level.names = read_gradescope_names(level.tops);
  for (const CourseSystem* system : {&moodle, &blackboard, &brightspace, &canvas}) {
    ReadNames names = system->read_names(level.tops);
    if (names.size() > level.names.size()) level.names = std::move(names);
  }
  return level;
}

bool holds_several_students(const Level& level, const std::vector<Lab>& labs) {
  std::size_t students = 0;
  for (const auto& [head, item] : level.tops) {
    const bool source = is_source(without_txt(head)) && item.starts_with_lab;
    if (source && student_in(head, labs) == "") return false;
    students += item.folder || is_container(head) || source ? 1 : 0;
  }
  return students > 1;
}

// A sole folder may be a wrapper, or the one student of the class.
Level level_of_students(const Download& download, const std::vector<Lab>& labs) {
  Level top = level_below("", download, labs);
  bool may_wrap = download.archived;
  for (Level level = top; level.names.empty() && level.tops.size() == 1;) {
    const std::string sole = level.tops.begin()->first;
    const bool is_first = level.wrapper.empty();
    may_wrap = (may_wrap || is_archive(sole)) && !download.checkouts.contains(level.wrapper / sole);
    level = level_below(level.wrapper / sole, download, labs);
    if (!level.names.empty() || (is_first && may_wrap && holds_several_students(level, labs))) return level;
  }
  return top;
}

Upload plain_upload(const Located& at, const std::string& git_prefix, const std::vector<Lab>& labs,
                    const IsStudent& is_student) {
  if (at.leaves_download()) return {.item = at.item, .loose = true};
  const std::string named = student_in(at.head, labs).value_or("");
  const bool has_student = named.find_first_not_of(". ") != std::string::npos;
  const bool only_names_lab = !has_student && lab_starting(bare_stem(at.head), labs) != nullptr;
  if (is_container(at.head) && only_names_lab) return {at.item, {}, at.below(at.head)};
  if (is_container(at.head)) return {at.item, {{.name = has_student ? named : bare_stem(at.head)}}, at.below(at.head)};
  if (at.in_folder() || (at.item->refusal && !fs::path(at.head).has_extension())) {
    const bool shortened = at.head.starts_with(git_prefix) && at.head != git_prefix;
    return {at.item, {{.name = at.head.substr(shortened ? git_prefix.size() : 0)}}, at.rest};
  }
  Upload upload{.item = at.item, .name = at.head, .loose = true};
  // vector_add_handout.pdf names no student.
  if (has_student && !is_header(at.head) &&
      (is_source(without_txt(at.head)) || is_text_file(at.head) || is_student(named)))
    upload.senders = {{.name = named}};
  return upload;
}

}  // namespace

std::vector<Upload> uploads_in(const Download& download, const std::vector<Lab>& labs, const IsStudent& is_student) {
  const Level level = level_of_students(download, labs);
  std::set<std::string> checkouts;
  for (const auto& [head, item] : level.tops) {
    if (download.checkouts.contains(level.wrapper / head)) checkouts.insert(head);
  }
  const std::string git_prefix = common_prefix(checkouts, '-');
  std::vector<Upload> uploads;
  for (const Located& at : level.located) {
    const auto read = level.names.find(at.head);
    if (read == level.names.end()) {
      uploads.push_back(plain_upload(at, git_prefix, labs, is_student));
    } else if (const NameParts& parts = read->second; !parts.senders.empty()) {
      uploads.push_back({at.item, parts.senders, at.below(parts.file), parts.stamp});
    }
  }
  return uploads;
}

}  // namespace warplab
