// What the files of the judge's module share.
#pragma once
#include <algorithm>

#include "common/problem.h"

namespace warplab::hevc {

// Entry [k][x] of the 32-point matrix, from its first column and the symmetries of cos((2x + 1)kπ/64).
// It is derived here, not read from hevc.h, so that a wrong entry there cannot go unnoticed.
inline int matrix_entry(int k, int x) {
  constexpr std::array<int, 32> first_column{64, 90, 90, 90, 89, 88, 87, 85, 83, 82, 80, 78, 75, 73, 70, 67,
                                             64, 61, 57, 54, 50, 46, 43, 38, 36, 31, 25, 22, 18, 13, 9,  4};
  const int turned = (2 * x + 1) * k % 128;
  const int angle = std::min(turned, 128 - turned);
  return angle < 32 ? first_column.at(angle) : -first_column.at(64 - angle);
}

std::vector<Suspicion> suspicions(const Contents& contents);

}  // namespace warplab::hevc
