// A results folder that this process may change: its store, and the pages and tables that are made from that.
#pragma once
#include <filesystem>

#include "common/input_error.h"
#include "grader/base/lock.h"
#include "grader/base/outputs.h"
#include "grader/check/seed.h"
#include "grader/course/semester.h"
#include "grader/course/store.h"

namespace warplab {

bool holds_results(const std::filesystem::path& folder);

// Throws InputError unless it does.
void require_results(const std::filesystem::path& folder);

// Keeps any other command out of the folder while the lock lives. Throws FolderInUse.
Lock claim_folder(const std::filesystem::path& folder);

// Another command holds the folder.
class FolderInUse : public InputError {
 public:
  using InputError::InputError;
};

// Everything here throws InputError.
class ResultsFolder {
 public:
  // Other commands wait for the end of a short stay, such as the server's, and give up during a long one.
  enum class Stay { long_one, short_one };

  // Makes the folder or migrates it, claims it, and clears away what a killed command was writing. The store then has
  // all that the course server has given receipts for.
  ResultsFolder(const Installation& installation, const std::filesystem::path& path, Stay stay = Stay::long_one);

  const std::filesystem::path& path() const { return path_; }
  Store& store() { return store_; }
  Semester load() { return {installation_, store_.load()}; }
  Seed seed() const;

  // Throws if a page or table would replace an input, or a file that someone else has written or changed.
  // `publish` checks the second too; this tells before the long work.
  void require_free_outputs(const Paths& inputs);

  // Saves what has changed in the semester, with pseudonyms for those who have none.
  void save(Semester& semester);

  // Writes all that docs/instructors.md lists, and removes what an earlier call wrote that no longer belongs.
  Leaderboard publish(const Semester& semester);

 private:
  std::optional<std::string> require_own(const std::string& name, const FileHashes& written) const;

  const Installation& installation_;
  std::filesystem::path path_;
  std::optional<Lock> turn_;
  Lock lock_;
  Store store_;
};

}  // namespace warplab
