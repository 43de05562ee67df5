// The SQLite file of a results folder. Submissions and results are only ever added to it.
#pragma once
#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "grader/course/database.h"
#include "grader/course/stored.h"

namespace warplab {

inline constexpr const char* store_name = "store.sqlite";

// Hashes by path within the results folder.
using FileHashes = std::map<std::string, std::set<std::string>>;

struct ExportedMark {
  std::string row;     // its key in the gradebook
  std::string labs;    // whose score it is
  std::string column;  // its heading
  double value;
};

// Everything here throws InputError.
class Store {
 public:
  enum class Access { read, write };

  // For writing, it makes the store, from the folder's files if they are of format 1. Reading changes nothing.
  Store(const Installation& installation, const std::filesystem::path& folder, Access access);

  void transaction(const std::function<void()>& work) { database_.transaction(work); }

  Stored load();
  std::map<std::int64_t, StoredResult> load_results();
  // The first saves all but the results, and the second leaves out the submissions too.
  void save(const Stored& stored);
  void save_settings(const Stored& stored);
  void add_result(std::int64_t submission, const StoredResult& result);

  // What warplab has written into the folder.
  FileHashes written_files();
  void set_written_files(const FileHashes& files);

  std::vector<ExportedMark> exported_marks();  // oldest first
  void change_exported_marks(const std::vector<ExportedMark>& added, const std::vector<ExportedMark>& removed);

 private:
  void create(const Installation& installation, const std::filesystem::path& folder);

  std::string name_;
  Database database_;
};

}  // namespace warplab
