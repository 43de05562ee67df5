#include "grader/report/results_folder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <set>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/intake/stored_source.h"
#include "grader/model/results_layout.h"
#include "grader/report/csv.h"
#include "grader/report/feedback.h"
#include "grader/report/json.h"
#include "grader/report/page.h"
#include "grader/report/summary.h"
#include "grader/report/terminal.h"
#include "grader/system/parallel.h"
#include "grader/system/zip.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

void write_in_folder(const fs::path& path, std::string_view bytes) {
  prepare_results_folder(path.parent_path());
  write_file(path, bytes);
}

void write_feedback(const fs::path& folder, const Leaderboard& leaderboard) {
  std::set<fs::path> written;
  FileSet for_moodle;
  for (const auto& [entry, page] : feedback_pages(leaderboard)) {
    write_in_folder(*written.insert(folder / "feedback" / (file_stem_for(entry->student) + ".html")).first, page);
    if (entry->sender.system != "moodle") continue;
    // Moodle splits the name at underscores. All its versions take this form.
    const std::string name =
        join(words(replace_all(replace_all(printable(entry->sender.name), "_", " "), "/", " ")), " ");
    for_moodle[fmt::format("{}_{}_assignsubmission_file_feedback.html", name, entry->sender.id)] = {page};
  }
  // A page from before a student's key changed must not be sent out.
  for (const fs::directory_entry& file : fs::directory_iterator(folder / "feedback")) {
    if (written.contains(file) || !file.is_regular_file() || file.path().extension() != ".html") continue;
    if (contains(read_file(file), R"(name="generator" content="warplab")")) remove(file);
  }
  if (for_moodle.empty()) {
    remove(folder / "moodle-feedback.zip");
  } else {
    write_zip(folder / "moodle-feedback.zip", for_moodle);
  }
}

}  // namespace

void prepare_results_folder(const fs::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error = {errno, std::generic_category()};
  if (error) throw InputError(fmt::format("cannot write to {}: {}", folder.string(), error.message()));
}

Lock claim_results_folder(const fs::path& folder) {
  Lock lock(folder / ".lock");
  if (lock.held_by_another()) {
    throw InputError(fmt::format("another grade is writing to {}; run this again when it has ended", folder.string()));
  }
  for (const char* const part : {".", "public", "feedback", "graded"}) remove_drafts(folder / part);
  for (const char* const part : {"results", "ledger"}) {
    std::error_code absent;
    for (const auto& lab : fs::directory_iterator(folder / part, absent)) remove_drafts(lab.path());
  }
  return lock;
}

void write_results(const fs::path& folder, const Leaderboard& leaderboard, const std::string& course) {
  for (const Standings& standings : leaderboard.labs) {
    write_in_folder(stored_course(folder, standings.lab), course);
    for_each_parallel(standings.entries.size(), leaderboard.machine.cores, [&](std::size_t index) {
      const Entry& entry = standings.entries[index];
      if (entry.source) store_source(stored_source(folder, standings.lab, entry.student), *entry.source);
      write_in_folder(folder / "results" / standings.lab / (file_stem_for(entry.student) + ".json"), entry_json(entry));
    });
  }
  write_feedback(folder, leaderboard);
  const Leaderboard shown = public_part(leaderboard);
  write_in_folder(folder / "public/leaderboard.html", leaderboard_page(shown));
  write_file(folder / "public/leaderboard.json", leaderboard_json(shown));
  write_file(folder / "summary.html", summary_page(leaderboard));
  write_file(folder / "grades.csv", grades_csv(leaderboard));
  write_file(folder / "leaderboard.html", leaderboard_page(leaderboard));
  write_file(folder / "leaderboard.json", leaderboard_json(leaderboard));
}

}  // namespace warplab
