#pragma once
#include <functional>
#include <string>

namespace warplab {

// Told of each step, for showing to the user. It may be called from several threads.
using Progress = std::function<void(const std::string&)>;

}  // namespace warplab
