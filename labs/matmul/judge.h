// What the files of the judge's module share.
#pragma once
#include <algorithm>
#include <cmath>
#include <span>

#include "common/problem.h"

namespace warplab::matmul {

// An element may be off by this share of the sum of its products' magnitudes.
inline double relative_tolerance(const Call& call) {
  return call.scalar("exact") != 0 ? 0 : std::ldexp(std::max(16.0, 3 * std::sqrt(call.scalar("k"))), -24);
}

void whole_rows(const Contents& contents, std::int64_t first_row, std::span<Expected> answers);

}  // namespace warplab::matmul
