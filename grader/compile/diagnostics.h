// Turns what the compiler and the linker print into findings.
#pragma once
#include <string_view>

#include "grader/model/lab.h"
#include "grader/model/source.h"

namespace warplab {

// Never empty: a failure without a known form is quoted.
Findings compiler_errors(const Lab& lab, const Source& source, std::string_view output);

Finding host_variable_in_kernel(const std::string& name);

// Empty when the fault is not the student's.
Findings linker_errors(const Source& source, std::string_view output);

}  // namespace warplab
