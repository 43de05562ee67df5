#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "grader/protocol/protocol.h"

namespace warplab {

using Shape = std::array<std::uint32_t, 3>;

// Why a device would refuse this grid and block. These limits are the same on every card that CUDA 12 supports.
std::optional<Fault> refusal_of(const Shape& grid, const Shape& block);

void count_launch(const Shape& block);
// The threads of one block of each launch that was counted since this was last called.
std::uint32_t take_block_threads();

}  // namespace warplab
