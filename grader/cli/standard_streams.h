#pragma once
#include "grader/report/invocation.h"

namespace warplab {

// Results go to standard output, and all else to standard error. On a terminal, each step of progress replaces the one
// before, and there is colour unless NO_COLOR is set.
Console standard_streams();

}  // namespace warplab
