// Which elements are checked after most timed calls. A position is row * pitch + column.
#pragma once
#include <cstdint>

#include "common/call.h"
#include "grader/protocol/protocol.h"

namespace warplab {

// The corners, some of each edge, and the rest anywhere.
Positions timed_positions(const Extent& extent, Key key);

}  // namespace warplab
