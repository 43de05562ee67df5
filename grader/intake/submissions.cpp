#include "grader/intake/submissions.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "common/text.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view mailed_prefix = "cuda_main_";

struct Match {
  std::string student{};
  const Lab* lab = nullptr;
  std::string why_not{};
};

bool has_extension(const fs::path& file, const std::set<std::string>& extensions) {
  return extensions.contains(lower_case(file.extension().string()));
}

// The lab whose name is all of the stem, or the longest one that comes before an underscore.
const Lab* lab_named_by(const std::string& stem, const std::vector<Lab>& labs) {
  const Lab* best = nullptr;
  for (const Lab& lab : labs) {
    const bool named = (lower_case(stem) + "_").starts_with(lab.name + "_");
    if (named && (best == nullptr || lab.name.size() > best->name.size())) best = &lab;
  }
  return best;
}

Match match(const fs::path& file, const std::vector<Lab>& labs, const Lab* only) {
  if (!has_extension(file, {".cu", ".cpp", ".cc", ".cxx"})) return {.why_not = "it is not a .cu or .cpp file"};
  const std::string stem = file.stem();
  const bool mailed = lower_case(stem).starts_with(mailed_prefix);
  const Lab* const lab = mailed ? only : lab_named_by(stem, labs);
  if (lab == nullptr) return {.why_not = mailed ? "its name gives no lab; use --lab" : "its name gives no lab"};
  if (file.has_parent_path()) return {*file.begin(), lab};
  const std::size_t prefix = mailed ? mailed_prefix.size() : lab->name.size() + 1;
  const std::string student = stem.substr(std::min(prefix, stem.size()));
  if (student.find_first_not_of(". ") == std::string::npos) return {.why_not = "its name gives no student"};
  return {student, lab};
}

// Links and folders that cannot be read are listed too, so that they can be reported.
std::vector<fs::path> entries_below(const fs::path& folder, const fs::path& results) {
  std::vector<fs::path> entries;
  for (fs::recursive_directory_iterator at(folder); at != fs::recursive_directory_iterator(); ++at) {
    const std::string name = at->path().filename();
    std::error_code absent;
    const bool ignored = name.starts_with('.') || name == "__MACOSX" || equivalent(at->path(), results, absent);
    const bool open = is_directory(at->symlink_status()) && access(at->path().c_str(), R_OK | X_OK) == 0;
    if (ignored || !open) at.disable_recursion_pending();
    if (!ignored && (!open || at.depth() == 0)) entries.push_back(at->path().lexically_relative(folder));
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

void require_folder(const fs::path& folder) {
  std::error_code error;
  const fs::file_status status = fs::status(folder, error);
  std::string why;
  if (error) {
    why = error.message();
  } else if (!is_directory(status)) {
    why = has_extension(folder, {".zip"}) ? "it is a zip file; unpack it and name the folder" : "it is not a folder";
  } else if (access(folder.c_str(), R_OK | X_OK) != 0) {
    why = "Permission denied";
  }
  if (!why.empty()) throw InputError(fmt::format("cannot read {}: {}", folder.string(), why));
}

}  // namespace

Submissions find_submissions(const fs::path& folder, const std::vector<Lab>& labs, const Lab* only,
                             const fs::path& results) {
  require_folder(folder);
  Submissions found{folder, {}, {}};
  const fs::path results_within = fs::weakly_canonical(fs::absolute(results)).lexically_relative(canonical(folder));
  if (!results_within.empty()) found.claimed.insert(*results_within.begin());
  std::map<std::string, Student> students;
  const auto student_named = [&](const std::string& name) -> Student& {
    return students.try_emplace(lower_case(to_utf8(name)), Student{to_utf8(name), {}}).first->second;
  };
  for (const fs::path& entry : entries_below(folder, results)) {
    const fs::file_status status = symlink_status(folder / entry);
    Match matched;
    if (is_symlink(status)) {
      matched.why_not = "it is a link";
    } else if (is_directory(status) && access((folder / entry).c_str(), R_OK | X_OK) != 0) {
      matched.why_not = "the folder cannot be read";
    } else if (is_directory(status)) {
      student_named(entry);
    } else if (!has_extension(entry, {".h", ".hpp", ".cuh"})) {
      matched = match(entry, labs, only);
    }
    if (!matched.why_not.empty()) found.unused.push_back({to_utf8(entry.string()), matched.why_not});
    if (matched.lab == nullptr) continue;
    found.claimed.insert(*entry.begin());
    Student& student = student_named(matched.student);
    if (only == nullptr || only == matched.lab) student.files[matched.lab->name].push_back(entry);
  }
  for (auto& entry : students) found.students.push_back(std::move(entry.second));
  return found;
}

bool may_include(const Submissions& submissions, const fs::path& file, const fs::path& header) {
  const fs::path relative = header.lexically_relative(submissions.folder);
  if (canonical(header) != canonical(submissions.folder) / relative) return false;
  if (file.has_parent_path()) return true;  // the student has a folder, and headers are sought only within it
  return has_extension(header, {".h", ".hpp", ".cuh", ".inc", ".inl"}) &&
         !submissions.claimed.contains(*relative.begin());
}

}  // namespace warplab
