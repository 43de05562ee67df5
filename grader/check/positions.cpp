#include "grader/check/positions.h"

#include <algorithm>

namespace warplab {
namespace {

constexpr std::int64_t at_each_corner = 128;
constexpr int on_each_edge = 512;
constexpr int anywhere = 8192;
constexpr std::size_t most_untouched = 1024;

// Edges 0 to 3 are the first and last row and the first and last column. Any other number means anywhere.
std::int64_t random_position(const Extent& extent, Key key, std::uint64_t index, std::uint64_t edge) {
  std::int64_t row = random_between(key, 2 * index, 0, extent.rows - 1);
  std::int64_t column = random_between(key, 2 * index + 1, 0, extent.columns - 1);
  if (edge < 2) row = edge == 0 ? 0 : extent.rows - 1;
  if (edge == 2 || edge == 3) column = edge == 2 ? 0 : extent.columns - 1;
  return row * extent.pitch + column;
}

void add_corners(const Extent& extent, std::int64_t reach, std::vector<std::int64_t>& positions) {
  for (const std::int64_t row : {std::int64_t{0}, extent.rows - 1}) {
    for (const std::int64_t column : {std::int64_t{0}, extent.columns - 1}) {
      for (std::int64_t step = 0; step < reach; ++step) {
        if (step < extent.rows) positions.push_back(std::abs(row - step) * extent.pitch + column);
        if (step > 0 && step < extent.columns) positions.push_back(row * extent.pitch + std::abs(column - step));
      }
    }
  }
}

void add_untouched(const Contents& contents, std::span<const std::byte> output, std::vector<std::int64_t>& positions) {
  const Buffer& buffer = contents.call().output();
  const std::size_t limit = positions.size() + most_untouched;
  std::array<std::byte, 16384> garbage;
  for (std::size_t chunk = 0; chunk < output.size() && positions.size() < limit; chunk += garbage.size()) {
    const std::size_t length = std::min(garbage.size(), output.size() - chunk);
    contents.copy(contents.call().output_index(), chunk, std::span(garbage).first(length));
    for (std::size_t at = 0; at + 4 <= length && positions.size() < limit; at += 4) {
      if (std::memcmp(&garbage[at], &output[chunk + at], 4) != 0) continue;
      const auto position = static_cast<std::int64_t>((chunk + at) / buffer.element_bytes());
      if (position % buffer.extent.pitch < buffer.extent.columns) positions.push_back(position);
    }
  }
}

}  // namespace

Positions timed_positions(const Extent& extent, Key key) {
  std::vector<std::int64_t> corners;
  add_corners(extent, 1, corners);
  Positions positions{};
  for (std::size_t index = 0; index < positions.size(); ++index) {
    positions[index] = index < corners.size() ? corners[index] : random_position(extent, key, index, index % 16);
  }
  return positions;
}

std::vector<std::int64_t> checked_positions(const Contents& contents, std::span<const std::byte> output, Key key) {
  const Extent& extent = contents.call().output().extent;
  std::vector<std::int64_t> positions;
  add_corners(extent, at_each_corner, positions);
  for (int index = 0; index < 4 * on_each_edge + anywhere; ++index) {
    positions.push_back(random_position(extent, key, index, index / on_each_edge));
  }
  add_untouched(contents, output, positions);
  std::sort(positions.begin(), positions.end());
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  return positions;
}

}  // namespace warplab
