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

  // A busy server's hand-ins are mostly outdone by later ones. Marks and ranks are the same without those.
  enum class Scope { all, without_outdone };

  Stored load(Scope scope = Scope::all);
  Stored load_settings();  // all but the submissions and results
  std::map<std::int64_t, StoredResult> load_results(Scope scope = Scope::all);
  // The first saves all but the results, and the second leaves out the submissions too.
  void save(const Stored& stored);
  void save_settings(const Stored& stored);
  void add_result(std::int64_t submission, const StoredResult& result);

  // The largest id and revision of all receipts.
  Receipt last_receipt();
  // Without its source.
  std::optional<Submission> submission_with_receipt(std::int64_t receipt);
  // Adds the submission and gives it its id, or replaces the one that has its id.
  void save_with_receipt(Submission& submission);
  // They stay outdone until something is saved that could bring one back.
  void mark_outdone(const std::vector<std::int64_t>& submissions);

  // What warplab has written into the folder.
  FileHashes written_files();
  void set_written_files(const FileHashes& files);

  std::vector<ExportedMark> exported_marks();  // oldest first
  void change_exported_marks(const std::vector<ExportedMark>& added, const std::vector<ExportedMark>& removed);

 private:
  void create(const Installation& installation, const std::filesystem::path& folder);
  void add_receipts_table();
  void save_submission(const Submission& submission, bool is_new);
  void forget_outdone();

  std::string name_;
  Database database_;
};

}  // namespace warplab
