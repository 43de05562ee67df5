#include "grader/course/store.h"

#include <fmt/format.h>

#include "grader/course/format_1.h"
#include "grader/course/stored_json.h"
#include "grader/report/json_values.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr int format = 3;
constexpr int application_id = 0x57415250;  // WARP

constexpr std::array tables{
    "settings (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL)",
    "submissions (id INTEGER PRIMARY KEY, json TEXT NOT NULL)",
    "sources (submission INTEGER NOT NULL, name TEXT NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (submission, name))",
    "results (id INTEGER PRIMARY KEY, submission INTEGER NOT NULL, conditions TEXT NOT NULL, rules TEXT NOT NULL, "
    "trusted INTEGER NOT NULL, json TEXT NOT NULL)",
    "written_files (path TEXT NOT NULL, sha256 TEXT NOT NULL)",
    "exported_marks (row TEXT NOT NULL, labs TEXT NOT NULL, heading TEXT NOT NULL, value REAL NOT NULL, "
    "UNIQUE (row, labs, heading, value))"};

// The end of a query, for a table with that column of submissions' ids.
std::string within(Store::Scope scope, const std::string& column) {
  if (scope == Store::Scope::all) return "";
  return " WHERE " + column + " NOT IN (SELECT submission FROM receipts WHERE outdone)";
}

std::int64_t number_from(const std::string& digits) { return leading_number<std::int64_t>(digits); }

std::int64_t number_at(Database& database, const std::string& query) {
  return number_from(database.run(query).at(0).at(0));
}

// A store whose making was interrupted is an empty database.
bool is_made(Database& database, const std::string& name) {
  if (number_at(database, "SELECT count(*) FROM sqlite_master") == 0) return false;
  if (number_at(database, "PRAGMA application_id") != application_id)
    throw InputError(name + " is not warplab's; give the results another folder");
  if (number_at(database, "PRAGMA user_version") > format)
    throw InputError(name + " was written by a later release of warplab; use that one");
  return true;
}

Database open_database(const fs::path& file, Store::Access access) {
  if (access == Store::Access::write) return {file, Database::Mode::new_or_existing_file};
  if (exists(file)) {
    Database database(file, Database::Mode::existing_file);
    if (is_made(database, file)) return database;
  }
  return {file, Database::Mode::in_memory};
}

}  // namespace

Store::Store(const Installation& installation, const fs::path& folder, Access access)
    : name_(folder / store_name), database_(open_database(name_, access)) {
  if (!is_made(database_, name_)) transaction([&] { create(installation, folder); });
  if (access == Access::write && number_at(database_, "PRAGMA user_version") == 2) add_receipts_table();
}

// Format 2 lacks only these.
void Store::add_receipts_table() {
  transaction([&] {
    database_.run(
        "CREATE TABLE receipts (id INTEGER PRIMARY KEY, submission INTEGER NOT NULL UNIQUE, "
        "revision INTEGER NOT NULL UNIQUE, sha256 TEXT NOT NULL, outdone INTEGER NOT NULL)");
    database_.run("CREATE INDEX outdone_receipts ON receipts (sha256, submission) WHERE outdone");
    database_.run("CREATE INDEX results_of_submissions ON results (submission)");
    database_.run(fmt::format("PRAGMA user_version = {}", format));
  });
}

void Store::create(const Installation& installation, const fs::path& folder) {
  const Format1 old = read_format_1(installation, folder);
  for (const char* const table : tables) database_.run(std::string("CREATE TABLE ") + table);
  database_.run(fmt::format("PRAGMA application_id = {}", application_id));
  add_receipts_table();
  save(old.stored);
  for (const auto& [submission, result] : old.stored.results) add_result(submission, result);
  set_written_files(old.files);
}

Stored Store::load_settings() try {
  Stored stored;
  read_settings(database_.run("SELECT json FROM settings").at(0).at(0), stored);
  return stored;
} catch (const JsonValue::exception& error) {
  throw InputError(fmt::format("{} is damaged: {}", name_, error.what()));
}

Stored Store::load(Scope scope) try {
  Stored stored;
  transaction([&] {
    stored = load_settings();
    std::map<std::string, std::map<std::string, std::string>> files;
    for (Database::Row& row :
         database_.run("SELECT submission, name, bytes FROM sources" + within(scope, "submission")))
      files[row[0]][row[1]] = std::move(row[2]);
    for (const Database::Row& row :
         database_.run("SELECT id, json FROM submissions" + within(scope, "id") + " ORDER BY id"))
      stored.submissions.emplace_back(submission_from(row[1], std::move(files[row[0]]))).id = number_from(row[0]);
    stored.results = load_results(scope);
  });
  return stored;
} catch (const JsonValue::exception& error) {
  throw InputError(fmt::format("{} is damaged: {}", name_, error.what()));
}

// A try that gave no verdict leaves the verdict before it standing.
std::map<std::int64_t, StoredResult> Store::load_results(Scope scope) {
  std::map<std::int64_t, StoredResult> results;
  for (const Database::Row& row : database_.run("SELECT submission, conditions, rules, trusted, json FROM results" +
                                                within(scope, "submission") + " ORDER BY id DESC")) {
    const auto newer = results.find(number_from(row[0]));
    const bool is_newest = newer == results.end();
    if (!is_newest && is_decided(newer->second.result.verdict)) continue;
    StoredResult stored{result_from(JsonValue::parse(row[4])), row[1], row[2], row[3] == "1"};
    stored.retry = is_newest ? stored.result.verdict == Verdict::grader_error : newer->second.retry;
    if (is_newest || is_decided(stored.result.verdict))
      results.insert_or_assign(number_from(row[0]), std::move(stored));
  }
  return results;
}

void Store::save_settings(const Stored& stored) {
  database_.run("INSERT OR REPLACE INTO settings VALUES (1, ?)", {settings_json(stored)});
}

void Store::save(const Stored& stored) {
  transaction([&] {
    save_settings(stored);
    const std::int64_t last = number_at(database_, "SELECT max(id) FROM submissions");
    for (const Submission& submission : stored.submissions) save_submission(submission, submission.id > last);
    forget_outdone();
  });
}

void Store::save_submission(const Submission& submission, bool is_new) {
  database_.run("INSERT INTO submissions VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET json = ?2 WHERE json != ?2",
                {submission.id, submission_json(submission)});
  if (!is_new || !submission.source) return;
  for (const auto& [name, bytes] : submission.source->files)
    database_.run("INSERT INTO sources VALUES (?, ?, CAST(? AS BLOB))", {submission.id, name, bytes});
}

Receipt Store::last_receipt() {
  if (number_at(database_, "PRAGMA user_version") == 2) return {0, 0};
  return {number_at(database_, "SELECT max(id) FROM receipts"),
          number_at(database_, "SELECT max(revision) FROM receipts")};
}

std::optional<Submission> Store::submission_with_receipt(std::int64_t receipt) {
  const std::vector<Database::Row> rows = database_.run(
      "SELECT submission, json FROM receipts JOIN submissions ON submissions.id = submission WHERE receipts.id = ?",
      {receipt});
  if (rows.empty()) return std::nullopt;
  Submission submission = submission_from(rows[0][1], {});
  submission.id = number_from(rows[0][0]);
  return submission;
}

void Store::save_with_receipt(Submission& submission) {
  const bool is_new = submission.id == 0;
  if (is_new) submission.id = number_at(database_, "SELECT max(id) FROM submissions") + 1;
  save_submission(submission, is_new);
  database_.run("INSERT OR REPLACE INTO receipts VALUES (?, ?, ?, ?, 0)",
                {submission.receipt->id, submission.id, submission.receipt->revision, submission.sha256});
  // A text that comes again has the time and the result of its first copy.
  database_.run("UPDATE receipts SET outdone = 0 WHERE outdone AND sha256 = ?", {submission.sha256});
}

void Store::mark_outdone(const std::vector<std::int64_t>& submissions) {
  transaction([&] {
    for (const std::int64_t id : submissions)
      database_.run("UPDATE receipts SET outdone = 1 WHERE submission = ?", {id});
  });
}

void Store::forget_outdone() { database_.run("UPDATE receipts SET outdone = 0 WHERE outdone"); }

void Store::add_result(std::int64_t submission, const StoredResult& result) {
  if (!database_.run("SELECT 1 FROM results WHERE submission = ?", {submission}).empty()) forget_outdone();
  database_.run("INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?)",
                {submission, result.conditions, result.rules, std::int64_t{result.trusted},
                 compact_text(stored_json_of(result.result))});
}

FileHashes Store::written_files() {
  FileHashes files;
  for (const Database::Row& row : database_.run("SELECT path, sha256 FROM written_files")) files[row[0]].insert(row[1]);
  return files;
}

void Store::set_written_files(const FileHashes& files) {
  transaction([&] {
    database_.run("DELETE FROM written_files");
    for (const auto& [path, hashes] : files) {
      for (const std::string& hash : hashes) database_.run("INSERT INTO written_files VALUES (?, ?)", {path, hash});
    }
  });
}

std::vector<ExportedMark> Store::exported_marks() {
  std::vector<ExportedMark> marks;
  for (const Database::Row& row : database_.run("SELECT row, labs, heading, value FROM exported_marks ORDER BY rowid"))
    marks.push_back({row[0], row[1], row[2], std::stod(row[3])});
  return marks;
}

void Store::change_exported_marks(const std::vector<ExportedMark>& added, const std::vector<ExportedMark>& removed) {
  const auto run_for = [&](const std::vector<ExportedMark>& marks, const char* statement) {
    for (const ExportedMark& mark : marks)
      database_.run(statement, {mark.row, mark.labs, mark.column, fmt::format("{}", mark.value)});
  };
  transaction([&] {
    run_for(removed, "DELETE FROM exported_marks WHERE row = ? AND labs = ? AND heading = ? AND value = ?");
    run_for(added, "INSERT OR REPLACE INTO exported_marks VALUES (?, ?, ?, ?)");
  });
}

}  // namespace warplab
