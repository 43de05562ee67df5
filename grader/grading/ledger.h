// What grade has finished, kept as it goes, so that a later run does only what is left.
#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "grader/judge/seed.h"
#include "grader/model/lab.h"
#include "grader/model/machine.h"
#include "grader/model/result.h"
#include "grader/model/source.h"

namespace warplab {

struct Sheet {
  Result result{};  // without its timing
  Series series{};
};

// One lab's. A sheet holds only for the same file, lab, settings, seed, grader and machine.
class Ledger {
 public:
  // Keeps nothing.
  Ledger() = default;
  Ledger(const std::filesystem::path& folder, const Lab& lab, const Machine& machine, const Seed& seed);

  // The kit's own files have no student. A damaged sheet reads as none.
  std::optional<Sheet> read(const std::string& student, const Source& source) const;
  // Throws InputError.
  void write(const std::string& student, const Source& source, const Sheet& sheet) const;

 private:
  std::filesystem::path file_for(const std::string& student, const Source& source) const;
  std::string key_for(const Source& source) const;

  std::filesystem::path folder_;
  std::string conditions_;
};

}  // namespace warplab
