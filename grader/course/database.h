// An SQLite file. Every value is bound to its statement, never pasted into it.
#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

struct sqlite3;

namespace warplab {

// Everything here throws InputError, with the file's name and the cause.
class Database {
 public:
  enum class Mode { existing_file, new_or_existing_file, in_memory };
  using Value = std::variant<std::int64_t, std::string_view>;
  using Row = std::vector<std::string>;  // a number comes as its digits

  // A new file is for its owner's eyes only.
  Database(const std::filesystem::path& path, Mode mode);

  // Runs one statement, with a value for each question mark.
  std::vector<Row> run(const std::string& statement, const std::vector<Value>& values = {});

  // Keeps all that `work` writes, or none of it if it throws or the process is killed. Transactions may be nested.
  void transaction(const std::function<void()>& work);

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::shared_ptr<sqlite3> connection_;
};

}  // namespace warplab
