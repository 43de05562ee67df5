#pragma once
#include <vector>

#include "grader/compile/compiled_code.h"
#include "grader/model/lab.h"

namespace warplab {

// Calls of libraries that do the job, and of functions that no lab allows.
Findings forbidden_calls(const Lab& lab, const CompiledCode& code, const std::vector<Kernel>& launched);

}  // namespace warplab
