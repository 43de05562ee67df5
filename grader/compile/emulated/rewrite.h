// Turns preprocessed CUDA into C++. Macros are already expanded, and no line is added or removed.
#pragma once
#include <string>
#include <string_view>

namespace warplab {

// Rewrites launches, `__global__`, `__launch_bounds__`, `__shared__` and inline PTX, outside system headers.
// Text that it cannot make sense of is left for the compiler to complain about.
std::string rewrite_cuda(std::string_view preprocessed);

}  // namespace warplab
