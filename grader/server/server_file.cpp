#include "grader/server/server_file.h"

#include <array>
#include <ctime>

#include "common/input_error.h"
#include "grader/course/results_layout.h"

namespace warplab::server {
namespace {

constexpr std::array server_schema{
    // `revision` grows when a hand-in arrives and each time that it is graded. `rules` and `terms` are those of its
    // outcome.
    "TABLE attempts (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, student TEXT NOT NULL, identity TEXT NOT NULL, "
    "lab TEXT NOT NULL, file TEXT NOT NULL, main TEXT NOT NULL, sha256 TEXT NOT NULL, key TEXT NOT NULL, "
    "received INTEGER NOT NULL, options TEXT NOT NULL, state TEXT NOT NULL, priority INTEGER NOT NULL, "
    "failures INTEGER NOT NULL DEFAULT 0, revision INTEGER UNIQUE, rules TEXT, terms TEXT, verdict TEXT, median_us "
    "TEXT, "
    "ratio TEXT, UNIQUE (student, key))",
    "INDEX attempts_by_student ON attempts (student, received)", "INDEX attempts_by_state ON attempts (state)",
    "TABLE files (attempt INTEGER NOT NULL, name TEXT NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (attempt, name))",
    "TABLE outcomes (attempt INTEGER PRIMARY KEY, json TEXT NOT NULL)",
    "TABLE turns (student TEXT PRIMARY KEY, turn INTEGER NOT NULL)",
    // A revoked token has no hash.
    "TABLE tokens (role TEXT NOT NULL, student TEXT NOT NULL, hash TEXT UNIQUE, PRIMARY KEY (role, student))",
    "TABLE sessions (hash TEXT PRIMARY KEY, token TEXT NOT NULL, expires INTEGER NOT NULL)",
    // course/receipts.cpp reads this, and `files`.
    "VIEW hand_ins AS SELECT id, revision, student, identity, lab, file, main, sha256, received, rules, "
    "(SELECT json FROM outcomes WHERE attempt = id AND state = 'done') AS outcome FROM attempts"};

}  // namespace

// The journal is not the write-ahead log, which does not work across the machines of a cluster.
ServerFile::ServerFile(const std::filesystem::path& folder)
    : database(folder / queue_name, Database::Mode::new_or_existing_file) {
  database.run("PRAGMA journal_mode = TRUNCATE");
  database.run("PRAGMA synchronous = FULL");
  const std::string version = database.run("PRAGMA user_version").at(0).at(0);
  if (version == "1") return;
  if (version != "0")
    throw InputError((folder / queue_name).string() + " was written by a later release of warplab; use that one");
  database.transaction([&] {
    for (const char* const part : server_schema) database.run(std::string("CREATE ") + part);
    database.run("PRAGMA user_version = 1");
  });
}

std::int64_t seconds_now() { return std::time(nullptr); }

}  // namespace warplab::server
