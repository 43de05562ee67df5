#pragma once
#include <optional>
#include <string_view>

#include "grader/emulator/warp.h"

namespace warplab::emulator {

// Nothing for any other name.
std::optional<unsigned> special_register_named(std::string_view name);

// Whether it differs from block to block. All others stay the same throughout a launch.
bool differs_by_block(unsigned which);

void fill_special_register(Warp& warp, unsigned which, Register where);

}  // namespace warplab::emulator
