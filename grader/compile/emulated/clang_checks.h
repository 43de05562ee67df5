// What nvcc and its assembler refuse, and clang lets through.
#pragma once
#include <vector>

#include "grader/compile/object.h"
#include "grader/compile/ptx.h"
#include "grader/model/source.h"

namespace warplab {

// Too much shared memory, constant memory or parameters; a function that is never defined; a host's table in a kernel.
Findings errors_that_clang_misses(const Source& source, const Object& host, const std::vector<Kernel>& kernels);

}  // namespace warplab
