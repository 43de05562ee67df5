#pragma once
#include <cstdint>

namespace warplab::emulated {

// Between host and device, since this was last called.
std::uint64_t take_transferred_bytes();

}  // namespace warplab::emulated
