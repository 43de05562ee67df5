#include "grader/course/store.h"

#include <fmt/format.h>

#include "grader/course/format_1.h"
#include "grader/course/stored_json.h"
#include "grader/report/json_values.h"

namespace warplab {
namespace fs = std::filesystem;
namespace {

constexpr int format = 2;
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
}

void Store::create(const Installation& installation, const fs::path& folder) {
  const Format1 old = read_format_1(installation, folder);
  for (const char* const table : tables) database_.run(std::string("CREATE TABLE ") + table);
  database_.run(fmt::format("PRAGMA application_id = {}", application_id));
  database_.run(fmt::format("PRAGMA user_version = {}", format));
  save(old.stored);
  for (const auto& [submission, result] : old.stored.results) add_result(submission, result);
  set_written_files(old.files);
}

Stored Store::load() try {
  Stored stored;
  transaction([&] {
    read_settings(database_.run("SELECT json FROM settings").at(0).at(0), stored);
    std::map<std::string, std::map<std::string, std::string>> files;
    for (Database::Row& row : database_.run("SELECT submission, name, bytes FROM sources"))
      files[row[0]][row[1]] = std::move(row[2]);
    for (const Database::Row& row : database_.run("SELECT id, json FROM submissions ORDER BY id"))
      stored.submissions.emplace_back(submission_from(row[1], std::move(files[row[0]]))).id = number_from(row[0]);
    stored.results = load_results();
  });
  return stored;
} catch (const JsonValue::exception& error) {
  throw InputError(fmt::format("{} is damaged: {}", name_, error.what()));
}

// A try that gave no verdict leaves the verdict before it standing.
std::map<std::int64_t, StoredResult> Store::load_results() {
  std::map<std::int64_t, StoredResult> results;
  for (const Database::Row& row :
       database_.run("SELECT submission, conditions, rules, trusted, json FROM results ORDER BY id DESC")) {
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
    for (const Submission& submission : stored.submissions) {
      database_.run("INSERT INTO submissions VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET json = ?2 WHERE json != ?2",
                    {submission.id, submission_json(submission)});
      if (submission.id <= last || !submission.source) continue;
      for (const auto& [name, bytes] : submission.source->files)
        database_.run("INSERT INTO sources VALUES (?, ?, CAST(? AS BLOB))", {submission.id, name, bytes});
    }
  });
}

void Store::add_result(std::int64_t submission, const StoredResult& result) {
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
