#pragma once
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warplab::gpu {

using Signatures = std::map<std::string, std::vector<std::uint32_t>, std::less<>>;

// The bytes of each parameter, by the kernel's name. Inline assembly can put any text into the PTX, so these are only
// known to add up to no more than orders::largest_arguments.
Signatures read_signatures(std::string_view ptx);

}  // namespace warplab::gpu
