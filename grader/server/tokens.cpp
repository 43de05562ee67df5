#include "grader/server/tokens.h"

#include <sodium.h>

#include <array>

#include "grader/base/grader_error.h"
#include "grader/base/sha256.h"
#include "grader/server/limits.h"

namespace warplab::server {
namespace {

// So many bits cannot be searched, so a plain hash is enough to keep them by.
std::string random_secret() {
  if (sodium_init() < 0) throw GraderError("cannot get random numbers from the system");
  std::array<unsigned char, 20> bytes{};
  randombytes_buf(bytes.data(), bytes.size());
  std::array<char, 2 * bytes.size() + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), bytes.data(), bytes.size());
}

std::string_view role_name(const Holder& holder) { return holder.role == Role::student ? "student" : "instructor"; }

std::optional<Holder> holder_in(const std::vector<Database::Row>& rows) {
  if (rows.empty()) return std::nullopt;
  return Holder{rows[0][0] == "instructor" ? Role::instructor : Role::student, rows[0][1]};
}

}  // namespace

// The letters in front keep a spreadsheet from taking it for a number.
std::string Tokens::issue(const Holder& holder) {
  const std::lock_guard lock(file_.mutex);
  std::string token = "wl_" + random_secret();
  file_.database.run("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?)",
                     {role_name(holder), holder.student, sha256(token)});
  return token;
}

void Tokens::revoke(const Holder& holder) {
  const std::lock_guard lock(file_.mutex);
  file_.database.run("INSERT OR REPLACE INTO tokens VALUES (?, ?, NULL)", {role_name(holder), holder.student});
}

bool Tokens::was_issued_to(const Holder& holder) {
  const std::lock_guard lock(file_.mutex);
  return !file_.database.run("SELECT 1 FROM tokens WHERE role = ? AND student = ?", {role_name(holder), holder.student})
              .empty();
}

std::optional<Holder> Tokens::holder_of_token(const std::string& token) {
  const std::lock_guard lock(file_.mutex);
  return holder_in(file_.database.run("SELECT role, student FROM tokens WHERE hash = ?", {sha256(token)}));
}

std::string Tokens::open_session(const std::string& token) {
  const std::lock_guard lock(file_.mutex);
  Database& database = file_.database;
  std::string cookie = random_secret();
  database.transaction([&] {
    database.run("INSERT INTO sessions VALUES (?, ?, ?)",
                 {sha256(cookie), sha256(token), seconds_now() + std::int64_t{session_days} * 24 * 3600});
    database.run(
        "DELETE FROM sessions WHERE expires < ? OR rowid IN "
        "(SELECT rowid FROM sessions WHERE token = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
        {seconds_now(), sha256(token), std::int64_t{most_sessions_of_token}});
  });
  return cookie;
}

void Tokens::close_session(const std::string& cookie) {
  const std::lock_guard lock(file_.mutex);
  file_.database.run("DELETE FROM sessions WHERE hash = ?", {sha256(cookie)});
}

std::optional<Holder> Tokens::holder_of_session(const std::string& cookie) {
  const std::lock_guard lock(file_.mutex);
  return holder_in(file_.database.run(
      "SELECT role, student FROM sessions JOIN tokens ON tokens.hash = token WHERE sessions.hash = ? AND expires >= ?",
      {sha256(cookie), seconds_now()}));
}

}  // namespace warplab::server
