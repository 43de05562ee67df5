// Compares elements of an output with the problem's expected values.
#pragma once
#include <cstdint>
#include <optional>
#include <span>

#include "common/problem.h"
#include "grader/check/answers.h"
#include "grader/model/finding.h"

namespace warplab {

// What the output held before the call.
double garbage_at(const Contents& contents, std::int64_t position);

class Comparison {
 public:
  // `slack` widens the problem's tolerance.
  Comparison(const Problem& problem, const Contents& contents, double slack = 0);

  // A position is row * pitch + column.
  Expected expected_at(std::int64_t position) const;
  void add(std::int64_t position, double got) { add(position, got, expected_at(position)); }
  void add(std::int64_t position, double got, const Expected& expected);
  void add_all(std::span<const std::byte> output);
  // The same for a large output. It leaves out the slack, and must be all that is added.
  void add_all(std::span<const std::byte> output, const Answers& answers);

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
  double got_ = 0;
};

}  // namespace warplab
