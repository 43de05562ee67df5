// Checks and rounds of timing, kept in files as they end. A grade that was killed goes on from them, and Slurm's tasks
// hand their work over in them.
#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "grader/check/seed.h"
#include "grader/machine/testbed.h"
#include "grader/model/lab.h"
#include "grader/model/result.h"
#include "grader/model/source.h"
#include "grader/timing/side_by_side.h"

namespace warplab {

struct LedgerEntry {
  Result result{};  // without its timing
  Series series{};
};

// A hash of what a course decides about running a lab's files. Scores and deadlines are no part of it.
std::string rules_fingerprint(const Lab& lab);

// The ledger of one lab. An entry holds only for the same file, lab, settings, seed, grader and machine.
class Ledger {
 public:
  Ledger(const std::filesystem::path& folder, const Lab& lab, const Testbed& testbed, const Seed& seed);

  // A hash of the lab, settings, seed, grader and machine.
  const std::string& conditions() const { return conditions_; }

  // The kit's own files have an empty `attempt`. A damaged entry reads as none.
  std::optional<LedgerEntry> read(const std::string& attempt, const Source& source) const;
  // Throws InputError.
  void write(const std::string& attempt, const Source& source, const LedgerEntry& entry) const;
  // It points to this ledger.
  RoundLog round_log() const;

 private:
  std::filesystem::path file_for(const std::string& attempt, const Source& source) const;
  std::string key_for(const Source& source) const;

  std::filesystem::path folder_;
  std::string conditions_;
};

}  // namespace warplab
