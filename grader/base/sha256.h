#pragma once
#include <string>
#include <string_view>

namespace warplab {

// In hex.
std::string sha256(std::string_view bytes);

}  // namespace warplab
