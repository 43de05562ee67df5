// Advice on the compile errors that come from old books, from Visual Studio, and from the usual slips in a launch.
#pragma once
#include <string>

#include "grader/model/finding.h"

namespace warplab {

// Goes by the compiler's words, which may be nvcc's, clang's or g++'s, and by the line. Empty if they show no known
// cause.
std::string hint_for_compile_error(const Finding& error);

}  // namespace warplab
