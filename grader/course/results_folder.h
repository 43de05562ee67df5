// A results folder that this process may change: its store, and the pages and tables that are made from that.
#pragma once
#include <filesystem>

#include "grader/base/lock.h"
#include "grader/base/outputs.h"
#include "grader/check/seed.h"
#include "grader/course/semester.h"
#include "grader/course/store.h"

namespace warplab {

bool holds_results(const std::filesystem::path& folder);

// Throws InputError unless it does.
void require_results(const std::filesystem::path& folder);

// Keeps any other command out of the folder while the lock lives. Throws InputError when another has it.
Lock claim_folder(const std::filesystem::path& folder);

// Everything here throws InputError.
class ResultsFolder {
 public:
  // Makes the folder or migrates it, claims it, and clears away what a killed command was writing.
  ResultsFolder(const Installation& installation, const std::filesystem::path& path);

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
  Lock lock_;
  Store store_;
};

}  // namespace warplab
