#pragma once
#include "grader/compile/object.h"
#include "grader/model/finding.h"
#include "grader/model/lab.h"

namespace warplab {

// What no compiler makes of honest code: code that would run before the runner, stand in for a part of it, or be hidden
// from the rules.
Findings find_tampering(const Lab& lab, const Object& object);

}  // namespace warplab
