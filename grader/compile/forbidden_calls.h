#pragma once
#include <string>
#include <vector>

#include "grader/compile/compiled_code.h"
#include "grader/model/lab.h"

namespace warplab {

// Takes the demangled name of a library's function. A new process counts as a thread.
bool starts_thread(const std::string& function);

// Calls of libraries that do the job, and of functions that no lab allows.
Findings forbidden_calls(const Lab& lab, const CompiledCode& code, const std::vector<Kernel>& launched);

}  // namespace warplab
