#include <algorithm>

#include "grader/base/sha256.h"
#include "grader/course/pseudonyms.h"
#include "grader/course/results_folder.h"
#include "grader/course/stored_json.h"
#include "grader/server/class_files.h"
#include "grader/server/commands.h"
#include "grader/server/live_files.h"
#include "grader/server/live_views.h"
#include "grader/server/server_file.h"

namespace warplab::server {
namespace {

constexpr std::int64_t longest_fresh_seconds = 600;  // an extension's end changes a mark too

std::string hash_of_rules(Stored settings) {
  settings.machine = {};
  for (auto& [name, lab] : settings.labs) lab.reference = lab.ceiling = std::nullopt;
  return sha256(settings_json(settings));
}

// An unchanged file keeps its ETag.
void write_live_files(const std::filesystem::path& folder, const std::map<std::string, std::string>& views) {
  prepare_folder(folder);
  permissions(folder, std::filesystem::perms::owner_all);
  remove_drafts(folder);
  for (const auto& [name, text] : views) {
    if (!exists(folder / name) || read_file(folder / name) != text) write_file(folder / name, text);
  }
}

void publish(ResultsFolder& folder, const Installation& installation) {
  Store& store = folder.store();
  Stored stored = store.load(Store::Scope::without_outdone);
  const std::string settings_before = settings_json(stored);
  open_for_serving(installation, stored);
  Semester semester(installation, std::move(stored));
  const Seed seed = folder.seed();
  if (semester.stored.uses_pseudonyms) draw_pseudonyms(semester, seed);
  if (settings_json(semester.stored) != settings_before) store.save_settings(semester.stored);
  const Contests contests = contests_of(installation, semester);
  write_live_files(live_folder(folder.path()), live_views(semester, contests));
  store.mark_outdone(contests.outdone);
  semester.stored.submissions.clear();
  semester.stored.results.clear();
  Notice notice{store.last_receipt().revision, store_time_of(folder.path()), hash_of_rules(semester.stored),
                seconds_now() + longest_fresh_seconds};
  for (const auto& [lab, contest] : contests.by_lab) {
    notice.stale_at = std::min(notice.stale_at, contest.next_change.value_or(notice.stale_at));
    for (const std::int64_t id : contest.finalists) notice.due[lab] = sha256(notice.due[lab] + std::to_string(id));
  }
  write_notice(folder.path(), notice);
}

}  // namespace

ExitCode publish_command(const PublishOptions& options, const Invocation& invocation) try {
  const Installation& installation = invocation.installation;
  ResultsFolder folder(installation, options.folder, ResultsFolder::Stay::short_one);
  if (options.course || options.roster) {
    Stored settings = folder.store().load_settings();
    const std::string before = settings_json(settings);
    try {
      settings = with_class_files(installation, settings, options).stored;
    } catch (const InputError& error) {
      invocation.console.print_error(error.what());
      return exit_refused;
    }
    // A server that is only started again need not load every attempt.
    if (settings_json(settings) != before) {
      Semester semester = with_class_files(installation, folder.store().load(), options);
      folder.save(semester);
    }
  }
  if (options.pages) folder.publish(folder.load());
  publish(folder, installation);
  return exit_accepted;
} catch (const FolderInUse& error) {
  invocation.console.print_error(error.what());
  return exit_folder_in_use;
}

}  // namespace warplab::server
