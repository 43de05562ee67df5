// The labs' rules, checked on compiled code.
#pragma once
#include <string>

#include "grader/compile/compiled_code.h"
#include "grader/model/lab.h"

namespace warplab {

// What is forbidden and there, and as `missing_technique`, what is required and absent.
Findings check_rules(const Lab& lab, const CompiledCode& code);

// The rule as a student reads it.
std::string_view rule_text(const Lab& lab, const std::string& name);
std::string rule_hint(const Lab& lab, const std::string& name);

}  // namespace warplab
