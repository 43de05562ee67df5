// Compares elements of an output with the problem's expected values.
#pragma once
#include <cstdint>
#include <optional>
#include <span>

#include "common/problem.h"
#include "grader/check/answers.h"
#include "grader/model/finding.h"
#include "grader/protocol/arena.h"

namespace warplab {

// What the problem's `verify` finds wrong with the outputs in the arena.
std::optional<Finding> verify_outputs(const Problem& problem, const Contents& contents, const Arena& arena);

// What the output held before the call.
long double garbage_at(const Contents& contents, std::int64_t position);

class Comparison {
 public:
  // `slack` widens the problem's tolerance.
  Comparison(const Problem& problem, const Contents& contents, double slack = 0);

  // A position is row * pitch + column.
  Expected expected_at(std::int64_t position) const;
  void add(std::int64_t position, long double got) { add(position, got, expected_at(position)); }
  void add(std::int64_t position, long double got, const Expected& expected);
  // For a whole output, which has been compared without the slack. It must be all that is added.
  void add_all(std::span<const std::byte> output, const Mismatches& mismatches);

  // Names the first wrong element and counts the wrong ones.
  std::optional<Finding> finding() const;

 private:
  const Problem& problem_;
  const Contents& contents_;
  Oracle oracle_;
  double slack_;
  std::int64_t compared_ = 0;
  std::int64_t wrong_ = 0;
  std::int64_t unwritten_ = 0;
  std::int64_t first_ = 0;
  Expected expected_;
  long double got_ = 0;
};

}  // namespace warplab
