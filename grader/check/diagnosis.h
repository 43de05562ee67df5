// Names the mistake, where the pattern of wrong values over all the small cases gives it away.
#pragma once
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/problem.h"

namespace warplab {

class Diagnosis {
 public:
  explicit Diagnosis(const Problem& problem) : problem_(problem) {}

  void add_pass() { passed_ += 1; }
  void add_failure(const Contents& contents, std::span<const std::byte> output);

  // Empty when no suspicion explains every failure.
  std::string hint() const;
  // True if no case has passed, and none has changed its output.
  bool nothing_written() const;

 private:
  struct Failure {
    std::int64_t elements = 0;
    std::int64_t right = 0;
    std::int64_t written = 0;
    std::int64_t unwritten = 0;  // and therefore wrong
    bool only_tail = false;      // the written elements form a rectangle at the top left
    double worst_error = 0;      // in tolerances, or where there is none, in units
    bool exact = true;
  };

  static Failure summarise(const Contents& contents, const Oracle& oracle, std::span<const std::byte> output);
  std::string unwritten_hint() const;

  const Problem& problem_;
  std::vector<Failure> failures_;
  std::vector<std::optional<std::string>> suspicions_;  // their hints; absent once a failure has refuted one
  int passed_ = 0;
  int passed_before_failing_ = 0;
};

}  // namespace warplab
