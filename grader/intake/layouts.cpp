#include "grader/intake/layouts.h"

#include <algorithm>
#include <array>
#include <map>
#include <regex>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/intake/gradescope_metadata.h"
#include "grader/intake/names.h"
#include "grader/intake/which_lab.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view mailed_prefix = "cuda_main_";
constexpr const char* metadata_name = "submission_metadata.yml";

enum class System { moodle, blackboard, brightspace, canvas };
constexpr std::array systems{System::moodle, System::blackboard, System::brightspace, System::canvas};

struct Forms {
  std::regex moodle{R"((.*?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?)"};
  std::regex blackboard{R"((.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt))"};
  std::regex brightspace{R"((\d+)-\d+ - (.+?) - ([^ ]+ \d\d?, \d{4} \d{3,4}(?: ?[AP]M)?)(?: - (.+))?)"};
  std::regex canvas{R"((.+?)_(\d+)_(\d+)_(.+))"};
  std::regex version{R"(-\d+(\.[^.]+)$)"};
};

const Forms& forms() {
  static const Forms compiled;
  return compiled;
}

// An item's path below the wrapper, as its first part and the rest.
struct Located {
  const Item* item;
  std::string head;
  fs::path rest;

  bool in_folder() const { return !rest.empty() || item->folder; }
  fs::path below(const std::string& file) const { return rest.empty() ? fs::path(file) : file / rest; }
};

Located locate(const Item& item, const fs::path& wrapper) {
  const fs::path path = item.path.lexically_relative(wrapper);
  Located located{&item, path.empty() ? "" : *path.begin(), {}};
  if (path.has_parent_path()) located.rest = path.lexically_relative(located.head);
  return located;
}

// The part of a name that follows a lab's name or the mailed prefix.
std::optional<std::string> student_in(const std::string& head, const std::vector<Lab>& labs) {
  const std::string stem = fs::path(head).stem();
  const Lab* const lab = lab_starting(stem, labs);
  if (lab == nullptr && !lower_case(stem).starts_with(mailed_prefix)) return std::nullopt;
  return stem.substr(std::min(lab == nullptr ? mailed_prefix.size() : lab->name.size() + 1, stem.size()));
}

bool fits(const Located& at, System system, const std::vector<Lab>& labs, std::smatch& parts) {
  if (system == System::canvas && ((at.in_folder() && !is_zip(at.head)) || student_in(at.head, labs))) return false;
  const std::array patterns{&forms().moodle, &forms().blackboard, &forms().brightspace, &forms().canvas};
  return std::regex_match(at.head, parts, *patterns.at(static_cast<std::size_t>(system)));
}

bool is_of_a_system(const Located& at, const std::vector<Lab>& labs) {
  std::smatch parts;
  return at.head == metadata_name ||
         std::any_of(systems.begin(), systems.end(), [&](System system) { return fits(at, system, labs, parts); });
}

bool is_within(const Item& item, const fs::path& wrapper) {
  return item.path != wrapper && lies_in(item.path, wrapper);
}

// A sole folder may be a wrapper, or the one student of the class.
fs::path wrapper_of(const Download& download, const std::vector<Lab>& labs) {
  std::set<std::string> heads;
  for (const Item& item : download.items) {
    if (item.refusal.empty()) heads.insert(*item.path.begin());
  }
  if (heads.size() != 1) return {};
  fs::path sole = *heads.begin();
  bool may_wrap = (download.zipped || is_zip(sole)) && !download.checkouts.contains(sole);
  std::set<std::string> students;
  for (const Item& item : download.items) {
    if (!is_within(item, sole)) continue;
    if (is_of_a_system(locate(item, ""), labs)) return {};
    const Located at = locate(item, sole);
    if (is_of_a_system(at, labs)) return sole;
    if (at.in_folder() || (is_source(at.head) && student_in(at.head, labs))) students.insert(at.head);
    if (!at.in_folder() && is_source(at.head) && student_in(at.head, labs) == "") may_wrap = false;
  }
  return may_wrap && students.size() > 1 ? sole : "";
}

// What two or more names start with, up to its last separator.
std::string common_prefix(const std::set<std::string>& names, char separator) {
  if (names.size() < 2) return "";
  const std::string& first = *names.begin();
  const std::string& last = *names.rbegin();
  const std::string shared(first.begin(), std::mismatch(first.begin(), first.end(), last.begin(), last.end()).first);
  return shared.substr(0, shared.rfind(separator) + 1);
}

void set_time(Upload& upload, const std::optional<Moment>& time) {
  upload.stamp.time = time;
  if (time) upload.attempt = 60 * (time->minutes - time->offset.value_or(0));
}

class Reader {
 public:
  Reader(const Download& download, const std::vector<Lab>& labs) : labs_(labs) {
    const fs::path wrapper = wrapper_of(download, labs);
    std::set<std::string> checkouts;
    std::map<System, int> votes;
    for (const Item& item : download.items) {
      if (item.path == wrapper) continue;
      const Located& at = located_.emplace_back(locate(item, is_within(item, wrapper) ? wrapper : ""));
      if (download.checkouts.contains(wrapper / at.head)) checkouts.insert(at.head);
      if (at.head == metadata_name && !item.stored.empty()) gradescope_ = read_gradescope_metadata(item.stored);
      std::smatch parts;
      for (const System system : systems) votes[system] += fits(at, system, labs, parts) ? 1 : 0;
    }
    // A student chooses the end of a name, and can make it look like another system's name for someone else.
    std::stable_sort(likeliest_.begin(), likeliest_.end(),
                     [&](System left, System right) { return votes[left] > votes[right]; });
    git_prefix_ = common_prefix(checkouts, '-');
    std::set<std::string> stems;
    for (const Located& at : located_) {
      std::smatch parts;
      if (system_of(at, parts) != System::blackboard) continue;
      stems.insert(parts[1]);
      if (!parts[3].matched) read_receipt(parts[1], *at.item);
    }
    assignment_ = common_prefix(stems, '_');
  }

  std::vector<Upload> uploads() const {
    std::vector<Upload> found;
    for (const Located& at : located_) {
      if (at.head == metadata_name || (at.head == "index.html" && likeliest_[0] == System::brightspace)) continue;
      const auto submission = gradescope_.find(at.head);
      if (submission == gradescope_.end()) {
        found.push_back(upload_at(at));
        continue;
      }
      for (const Identity& submitter : submission->second.submitters) {
        set_time(found.emplace_back(Upload{at.item, submitter, at.rest}), submission->second.time);
      }
    }
    return found;
  }

 private:
  void read_receipt(const std::string& stem, const Item& item) {
    try {
      const std::string text = read_text(item.stored);
      const std::string_view line = trim(between(text, "Name:", "\n"));
      const std::size_t bracket = line.rfind(" (");
      if (bracket == std::string_view::npos) return;
      receipts_[stem] = {"blackboard", std::string(between(line.substr(bracket), "(", ")")),
                         composed(line.substr(0, bracket))};
    } catch (const InputError&) {
      return;  // the file's name still gives the user
    }
  }

  std::optional<System> system_of(const Located& at, std::smatch& parts) const {
    for (const System system : likeliest_) {
      if (fits(at, system, labs_, parts)) return system;
    }
    return std::nullopt;
  }

  Upload upload_at(const Located& at) const {
    std::smatch parts;
    const std::optional<System> system = system_of(at, parts);
    if (!system) return plain(at);
    if (system == System::moodle) return {at.item, {"moodle", parts[2], parts[1]}, at.below(parts[3])};
    if (system == System::blackboard) return from_blackboard(at, parts);
    if (system == System::canvas) return from_canvas(at, parts);
    Upload upload{at.item, {"brightspace", parts[1], parts[2]}, at.below(parts[4])};
    set_time(upload, parse_moment(parts.str(3)));
    return upload;
  }

  Upload from_blackboard(const Located& at, const std::smatch& parts) const {
    const std::string stem = parts[1];
    const std::string user = stem.substr(assignment_.empty() ? stem.rfind('_') + 1 : assignment_.size());
    Upload upload{at.item, receipts_.contains(stem) ? receipts_.at(stem) : Identity{"blackboard", user, user},
                  at.below(parts[3])};
    set_time(upload, parse_moment(parts.str(2)));
    upload.attempt += leading_number(parts.str(2).substr(17));
    return upload;
  }

  static Upload from_canvas(const Located& at, const std::smatch& parts) {
    std::vector<std::string> name = words(replace_all(parts.str(1), "_", " "));
    const bool late = std::erase(name, "LATE") + (name.size() > 1 ? std::erase(name, "late") : 0) > 0;
    return {at.item, {"canvas", parts[2], join(name, " ")},     at.below(parts[4]), {{}, late},
            0,       leading_number<std::int64_t>(parts.str(3))};
  }

  Upload plain(const Located& at) const {
    if (at.head == ".." || at.head.empty() || at.head == "/") return {.item = at.item, .loose = true};
    const std::optional<std::string> named = student_in(at.head, labs_);
    if (is_zip(at.head)) {
      const std::string stem = fs::path(at.head).stem();
      return {at.item, {.name = named.value_or("").empty() ? stem : *named}, at.below(at.head)};
    }
    if (at.in_folder()) {
      const bool shortened = at.head.starts_with(git_prefix_) && at.head != git_prefix_;
      return {at.item, {.name = at.head.substr(shortened ? git_prefix_.size() : 0)}, at.rest};
    }
    const bool has_student = is_source(at.head) && named && named->find_first_not_of(". ") != std::string::npos;
    return {.item = at.item, .sender = {.name = has_student ? *named : ""}, .name = at.head, .loose = true};
  }

  const std::vector<Lab>& labs_;
  std::vector<Located> located_;
  std::map<std::string, GradescopeSubmission> gradescope_;
  std::map<std::string, Identity> receipts_;
  std::string git_prefix_;
  std::string assignment_;
  std::array<System, systems.size()> likeliest_ = systems;
};

}  // namespace

std::vector<Upload> uploads_in(const Download& download, const std::vector<Lab>& labs) {
  return Reader(download, labs).uploads();
}

fs::path without_version(const fs::path& name) {
  const Item item{name};
  const Located at = locate(item, "");
  return at.below(std::regex_replace(at.head, forms().version, "$1"));
}

}  // namespace warplab
