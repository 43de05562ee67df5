#pragma once
#include <cstdint>

namespace emu {

// The bytes copied between host and device since this was last called.
std::uint64_t take_transferred_bytes();

// Fails at the line of an allocation that has not been freed.
void report_leak();

}  // namespace emu
