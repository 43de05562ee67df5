// Which elements of a large output are checked. A position is row * pitch + column.
#pragma once
#include <cstdint>
#include <span>
#include <vector>

#include "common/contents.h"
#include "grader/protocol/protocol.h"

namespace warplab {

// After a timed call: the corners, some of each edge, and the rest anywhere.
Positions timed_positions(const Extent& extent, Key key);

// For the check at the ranked size: much of the first and last rows and columns, some thousands anywhere, and
// stretches of `output` that still hold their garbage. Sorted, with none twice.
std::vector<std::int64_t> checked_positions(const Contents& contents, std::span<const std::byte> output, Key key);

}  // namespace warplab
