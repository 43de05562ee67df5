// The clang that compiles CUDA for the emulator where there is no toolkit.
#pragma once
#include <optional>

#include "grader/base/stop_token.h"
#include "grader/config/installation.h"
#include "grader/model/machine.h"

namespace warplab {

inline constexpr int oldest_clang = 14;

// Absent if there is none that is new enough.
std::optional<Clang> probe_clang(const Installation& installation, StopToken stop);

}  // namespace warplab
