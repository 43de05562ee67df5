#include "grader/course/results_folder.h"

#include <fmt/format.h>

#include <thread>

#include "grader/base/clock.h"
#include "grader/base/cores.h"
#include "grader/base/parallel.h"
#include "grader/base/sha256.h"
#include "grader/course/contest.h"
#include "grader/course/feedback.h"
#include "grader/course/format_1.h"
#include "grader/course/leaderboard_page.h"
#include "grader/course/marks.h"
#include "grader/course/moodle_feedback.h"
#include "grader/course/pseudonyms.h"
#include "grader/course/receipts.h"
#include "grader/course/results_layout.h"
#include "grader/course/summary.h"
#include "grader/course/tables.h"
#include "grader/report/json.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

using Files = std::map<std::string, std::string>;

constexpr std::array constant_names{"summary.html",           "grades.csv",       "totals.csv",
                                    "leaderboard.html",       "leaderboard.json", "public/leaderboard.html",
                                    "public/leaderboard.json"};

Files files_for(const Installation& installation, const Semester& semester, const Leaderboard& leaderboard) {
  const Templates templates(installation);
  Files files = moodle_feedback_zips(templates, semester, leaderboard);
  const Leaderboard for_class =
      semester.course.server.freeze_minutes > 0 ? contests_of(installation, semester).shown : leaderboard;
  const Leaderboard shown = public_part(for_class);
  files["summary.html"] = summary_page(templates, leaderboard);
  files["grades.csv"] = grades_csv(leaderboard);
  files["totals.csv"] = totals_csv(leaderboard);
  files["leaderboard.html"] = leaderboard_page(templates, for_class);
  files["leaderboard.json"] = leaderboard_json(leaderboard);
  files["public/leaderboard.html"] = leaderboard_page(templates, shown);
  files["public/leaderboard.json"] = leaderboard_json(shown);
  std::vector<std::pair<std::string*, std::function<std::string()>>> makers;
  const std::map<std::string, Feedback> feedback = feedback_by_student(leaderboard);
  makers.reserve(feedback.size());
  for (const auto& own : feedback)
    makers.emplace_back(&files[feedback_path(own.first)], [&] { return feedback_page(templates, own.second); });
  for (const Standings& standings : leaderboard.labs) {
    for (const Entry& entry : standings.entries)
      makers.emplace_back(&files[result_path(standings.lab, entry.student)], [&] { return entry_json(entry); });
  }
  for_each_parallel(makers.size(), static_cast<int>(allowed_cores().size()),
                    [&](std::size_t index) { *makers[index].first = makers[index].second(); });
  return files;
}

// Nothing if there is no file, or an empty one, as a power cut may leave.
std::optional<std::string> hash_of(const fs::path& file) {
  std::error_code absent;
  if (!exists(symlink_status(file, absent))) return std::nullopt;
  if (!is_regular_file(symlink_status(file))) return "no plain file";
  const std::string bytes = read_file(file, 2048 * mebibyte);
  return bytes.empty() ? std::nullopt : std::optional(sha256(bytes));
}

bool is_among(const FileHashes& written, const std::string& name, const std::string& hash) {
  const auto known = written.find(name);
  return known != written.end() && known->second.contains(hash);
}

Lock wait_for_turn(const fs::path& folder) {
  prepare_folder(folder);
  return Lock(folder / ".turn", Lock::making_it, Lock::waiting);
}

Lock claim_and_tidy(const fs::path& folder) {
  Lock lock = claim_folder(folder);
  for (const char* const part : {".", "public", "feedback"}) remove_drafts(folder / part);
  for (const char* const part : {"results", ledger_name}) {
    std::error_code absent;
    for (const auto& lab : fs::directory_iterator(folder / part, absent)) remove_drafts(lab.path());
  }
  return lock;
}

}  // namespace

bool holds_results(const fs::path& folder) {
  std::error_code absent;
  return exists(folder / store_name, absent) || (is_directory(folder, absent) && holds_format_1(folder));
}

void require_results(const fs::path& folder) {
  if (!holds_results(folder)) throw InputError(folder.string() + " holds no results; name the folder that grade wrote");
}

Lock claim_folder(const fs::path& folder) {
  Lock lock(folder / ".lock");
  // Whoever has just given up the turn may hold this a moment longer: a dying process drops its locks one by one.
  for (const Deadline end = in_seconds(2); lock.held_by_another() && Clock::now() < end;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    lock = Lock(folder / ".lock");
  }
  if (lock.held_by_another())
    throw FolderInUse(fmt::format("another grade is writing to {}; run this again when it has ended", folder.string()));
  return lock;
}

ResultsFolder::ResultsFolder(const Installation& installation, const fs::path& path, Stay stay)
    : installation_(installation),
      path_(path),
      turn_(wait_for_turn(path)),
      lock_(claim_and_tidy(path)),
      store_(installation, path, Store::Access::write) {
  if (stay == Stay::long_one) turn_.reset();
  take_in_receipts(installation, path, store_);
}

Seed ResultsFolder::seed() const { return Seed::stored_in(path_ / seed_name); }

std::optional<std::string> ResultsFolder::require_own(const std::string& name, const FileHashes& written) const {
  std::optional<std::string> hash = hash_of(path_ / name);
  if (!hash || is_among(written, name, *hash)) return hash;
  throw InputError(fmt::format("cannot write {}: {}; move it away, and run this again", (path_ / name).string(),
                               written.contains(name) ? "it has been changed since warplab wrote it"
                                                      : "it exists, and warplab did not write it"));
}

void ResultsFolder::require_free_outputs(const Paths& inputs) {
  const FileHashes written = store_.written_files();
  for (const char* const name : constant_names) require_no_input(path_ / name, inputs);
  for (const auto& [name, hashes] : written) {
    if (!name.ends_with(".json") && !name.ends_with(".html")) require_no_input(path_ / name, inputs);
  }
  for (const char* const name : constant_names) require_own(name, written);
}

void ResultsFolder::save(Semester& semester) {
  if (semester.stored.uses_pseudonyms) draw_pseudonyms(semester, seed());
  store_.save(semester.stored);
}

Leaderboard ResultsFolder::publish(const Semester& semester) {
  Leaderboard leaderboard = leaderboard_of(semester);
  const Files files = files_for(installation_, semester, leaderboard);
  const FileHashes before = store_.written_files();
  FileHashes after;
  FileHashes either = before;
  std::vector<const Files::value_type*> changed;
  for (const auto& file : files) {
    const std::string hash = sha256(file.second);
    after[file.first] = {hash};
    either[file.first].insert(hash);
    if (require_own(file.first, either) != hash) changed.push_back(&file);
  }
  if (changed.empty() && after == before) return leaderboard;
  // Both hashes are noted first, so that each file is known whenever the process is killed.
  store_.set_written_files(either);
  for (const auto* file : changed) {
    prepare_folder((path_ / file->first).parent_path());
    write_file(path_ / file->first, file->second);
  }
  // A page from before a student's key changed must not be sent out.
  for (const auto& [name, hashes] : before) {
    if (!files.contains(name) && is_among(before, name, hash_of(path_ / name).value_or(""))) remove(path_ / name);
  }
  store_.set_written_files(after);
  return leaderboard;
}

}  // namespace warplab
