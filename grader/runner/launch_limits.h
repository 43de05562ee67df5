#pragma once
#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "grader/run/protocol.h"

namespace warplab {

using Shape = std::array<std::uint32_t, 3>;

// Why a device would refuse this grid and block. These limits are the same on every card that CUDA 12 supports.
std::optional<Fault> refusal_of(const Shape& grid, const Shape& block);

}  // namespace warplab
