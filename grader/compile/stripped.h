#pragma once
#include <string>

#include "grader/machine/testbed.h"
#include "grader/model/lab.h"
#include "grader/model/source.h"

namespace warplab {

// The bytes of an object file with no source lines in it. Kernels are kept as PTX, which any newer GPU runs.
// Throws GraderError.
std::string stripped_object(const Lab& lab, const Source& source, const Testbed& testbed);

}  // namespace warplab
