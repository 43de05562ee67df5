// tokens and backup, which work whether or not the server runs.
#include <fmt/format.h>

#include "grader/course/results_folder.h"
#include "grader/course/results_layout.h"
#include "grader/report/csv.h"
#include "grader/report/terminal.h"
#include "grader/server/classroom.h"
#include "grader/server/commands.h"
#include "grader/server/tokens.h"

namespace warplab::server {
namespace fs = std::filesystem;
namespace {

std::string token_row(const Person& person, Tokens& tokens) {
  return fmt::format("{},{},{},{}\n", csv_cell(person.key), csv_cell(person.identity.name),
                     csv_cell(person.identity.email), tokens.issue({Role::student, person.key}));
}

void copy_database(const fs::path& file, const fs::path& folder) {
  if (!exists(file)) return;
  const fs::path copy = folder / file.filename();
  write_file(copy, "", 0600);
  Database(file, Database::Mode::existing_file).run("VACUUM INTO ?", {absolute(copy).string()});
}

}  // namespace

ExitCode tokens_command(const TokensOptions& options, const Invocation& invocation) {
  const fs::path folder = options.folder;
  std::error_code absent;
  if (!exists(folder / queue_name, absent))
    throw InputError(options.folder + " has not been served; start serve on it first");
  const Classroom classroom(invocation.installation, folder);
  ServerFile file(folder);
  Tokens tokens(file);
  if (options.instructor) {
    invocation.console.print(tokens.issue({Role::instructor}) + "\n");
    return exit_accepted;
  }
  if (options.revoke) {
    const std::string student = student_meant(classroom.semester(), *options.revoke);
    tokens.revoke({Role::student, student});
    invocation.console.print(printable(fmt::format("{} has no token now; --reset gives a new one\n", student)));
    return exit_accepted;
  }
  const std::optional<std::string> chosen =
      options.reset ? std::optional(student_meant(classroom.semester(), *options.reset)) : std::nullopt;
  std::string rows;
  file.database.transaction([&] {
    // Writing first makes it wait for a running server, where a reader that then wants to write would be turned away.
    file.database.run("DELETE FROM sessions WHERE token NOT IN (SELECT hash FROM tokens WHERE hash IS NOT NULL)");
    for (const Person& person : classroom.semester().stored.roster.people()) {
      if (chosen ? person.key == *chosen : !tokens.was_issued_to({Role::student, person.key}))
        rows += token_row(person, tokens);
    }
  });
  invocation.console.print("student,name,email,token\n" + rows);
  if (rows.empty()) invocation.console.print_error("everyone has been given a token; --reset STUDENT makes a new one");
  return exit_accepted;
}

// The queue is copied after the store, so it has all that the store has been given.
ExitCode backup_command(const BackupOptions& options, const Invocation& invocation) {
  const fs::path folder = options.folder;
  const fs::path copy = options.copy;
  require_results(folder);
  std::error_code absent;
  if (!exists(folder / store_name)) throw InputError(options.folder + " has no store yet, so copy it like any folder");
  if (exists(copy, absent) && !(is_directory(copy) && is_empty(copy)))
    throw InputError(options.copy + " exists; give the backup a new folder");
  const fs::path draft = copy / "unfinished";
  prepare_folder(draft);
  permissions(copy, fs::perms::owner_all);
  try {
    if (exists(folder / seed_name)) write_file(draft / seed_name, read_file(folder / seed_name), 0600);
    for (const char* const name : {store_name, queue_name}) copy_database(folder / name, draft);
  } catch (const InputError&) {
    remove_all(draft, absent);
    throw;
  }
  // A copy that was cut short has no store, and so is not taken for a results folder.
  for (const char* const name : {seed_name, queue_name, store_name}) {
    if (exists(draft / name)) rename(draft / name, copy / name);
  }
  remove(draft);
  invocation.console.print(
      printable(fmt::format("Wrote {0}. serve or grade --out {0} makes its pages again\n", options.copy)));
  return exit_accepted;
}

}  // namespace warplab::server
