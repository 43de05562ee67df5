#pragma once
#include <cstdint>

namespace emu {

// The bytes copied between host and device since this was last called.
std::uint64_t take_transferred_bytes();

}  // namespace emu
