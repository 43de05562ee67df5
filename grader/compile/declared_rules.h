// The rules that a lab.toml declares, checked on compiled code.
#pragma once
#include <optional>
#include <vector>

#include "grader/compile/compiled_code.h"
#include "grader/compile/x86.h"
#include "grader/model/rule.h"

namespace warplab {

// The first breach, without a hint. A CUDA lab has only kernels to give, and a CPU lab only instructions.
std::optional<Finding> breach_of(const DeclaredRule& rule, const CompiledCode& code,
                                 const std::vector<Kernel>& launched, const std::vector<Instruction>& instructions);

}  // namespace warplab
