#include "grader/timing/positions.h"

namespace warplab {
namespace {

// Edges 0 to 3 are the first and last row and the first and last column. Any other number means anywhere.
std::int64_t random_position(const Extent& extent, Key key, std::uint64_t index, std::uint64_t edge) {
  std::int64_t row = random_between(key, 2 * index, 0, extent.rows - 1);
  std::int64_t column = random_between(key, 2 * index + 1, 0, extent.columns - 1);
  if (edge < 2) row = edge == 0 ? 0 : extent.rows - 1;
  if (edge == 2 || edge == 3) column = edge == 2 ? 0 : extent.columns - 1;
  return row * extent.pitch + column;
}

}  // namespace

Positions timed_positions(const Extent& extent, Key key) {
  const std::int64_t last_row = (extent.rows - 1) * extent.pitch;
  const std::array<std::int64_t, 4> corners{0, extent.columns - 1, last_row, last_row + extent.columns - 1};
  Positions positions{};
  for (std::size_t index = 0; index < positions.size(); ++index) {
    positions[index] = index < corners.size() ? corners[index] : random_position(extent, key, index, index % 16);
  }
  return positions;
}

}  // namespace warplab
