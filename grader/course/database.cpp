#include "grader/course/database.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include "common/input_error.h"
#include "grader/base/descriptor.h"

namespace warplab {
namespace {

constexpr int patience_ms = 60'000;  // while another process has the file locked

}  // namespace

Database::Database(const std::filesystem::path& path, Mode mode) : name_(path) {
  if (mode == Mode::new_or_existing_file) {
    const Descriptor made(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  }
  // A reader too may have to roll back what a killed writer left. SQLite only reads a file that it cannot write.
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(mode == Mode::in_memory ? ":memory:" : absolute(path).c_str(), &connection,
                                     SQLITE_OPEN_READWRITE, nullptr);
  connection_ = {connection, sqlite3_close};
  if (status != SQLITE_OK) fail();
  sqlite3_busy_timeout(connection, patience_ms);
}

std::vector<Database::Row> Database::run(const std::string& statement, const std::vector<Value>& values) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection_.get(), statement.c_str(), -1, &prepared, nullptr) != SQLITE_OK) fail();
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
  int place = 0;
  for (const Value& value : values) {
    const auto* const text = std::get_if<std::string_view>(&value);
    const int status = text == nullptr ? sqlite3_bind_int64(prepared, ++place, std::get<std::int64_t>(value))
                                       : sqlite3_bind_text64(prepared, ++place, text->empty() ? "" : text->data(),
                                                             text->size(), nullptr, SQLITE_UTF8);
    if (status != SQLITE_OK) fail();
  }
  std::vector<Row> rows;
  for (int status = sqlite3_step(prepared); status != SQLITE_DONE; status = sqlite3_step(prepared)) {
    if (status != SQLITE_ROW) fail();
    Row& row = rows.emplace_back(sqlite3_column_count(prepared));
    for (int column = 0; column < std::ssize(row); ++column) {
      const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(prepared, column));
      if (bytes != nullptr) row[column].assign(bytes, sqlite3_column_bytes(prepared, column));
    }
  }
  return rows;
}

void Database::transaction(const std::function<void()>& work) {
  run("SAVEPOINT work");
  try {
    work();
    run("RELEASE work");
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK TO work; RELEASE work", nullptr, nullptr, nullptr);
    throw;
  }
}

void Database::fail() const {
  throw InputError(fmt::format("cannot use {}: {}", name_, sqlite3_errmsg(connection_.get())));
}

}  // namespace warplab
