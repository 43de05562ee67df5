#include "grader/report/results_folder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <climits>

#include "common/input_error.h"
#include "common/text.h"
#include "grader/report/csv.h"
#include "grader/report/json.h"
#include "grader/report/page.h"

namespace warplab {
namespace {

std::string file_name_for(const std::string& student) {
  const std::string name = student + ".json";
  return name.size() <= NAME_MAX ? name : fmt::format("{:x}.json", std::hash<std::string>{}(student));
}

}  // namespace

void prepare_results_folder(const std::filesystem::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error = {errno, std::generic_category()};
  if (error) throw InputError(fmt::format("cannot write to {}: {}", folder.string(), error.message()));
}

Lock claim_results_folder(const std::filesystem::path& folder) {
  Lock lock(folder / ".lock");
  if (lock.held_by_another()) {
    throw InputError(fmt::format("another grade is writing to {}; run this again when it has ended", folder.string()));
  }
  remove_drafts(folder);
  for (const char* const part : {"results", "ledger"}) {
    std::error_code absent;
    for (const auto& lab : std::filesystem::directory_iterator(folder / part, absent)) remove_drafts(lab.path());
  }
  return lock;
}

void write_results(const std::filesystem::path& folder, const Leaderboard& leaderboard) {
  for (const Standings& standings : leaderboard.labs) {
    const std::filesystem::path lab = folder / "results" / standings.lab;
    prepare_results_folder(lab);
    for (const Entry& entry : standings.entries) write_file(lab / file_name_for(entry.student), entry_json(entry));
  }
  write_file(folder / "grades.csv", grades_csv(leaderboard));
  write_file(folder / "leaderboard.html", leaderboard_page(leaderboard));
  write_file(folder / "leaderboard.json", leaderboard_json(leaderboard));
}

}  // namespace warplab
