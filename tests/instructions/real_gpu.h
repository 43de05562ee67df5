// Runs cases on the first GPU, through the driver alone.
#pragma once
#include <string>

#include "tests/instructions/cases.h"

namespace warplab::instructions {

// All throw std::runtime_error. After a kernel has failed, the process cannot use the GPU again.

// Returns the names of the GPU and its driver.
std::string open_gpu();
Bytes run_on_gpu(const Case& test);

}  // namespace warplab::instructions
