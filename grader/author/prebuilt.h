// The checker, ready built, for the folder prebuilt/ of a students' copy. cmake/prebuilt.sh sets it up there.
#pragma once
#include <vector>

#include "grader/author/student_copy.h"
#include "grader/machine/testbed.h"

namespace warplab {

// The programs come with every shared library that they need, and with the dynamic loader, so they run whatever
// versions the student's system has. Throws GraderError.
FileSet prebuilt_checker(const Testbed& testbed, const std::vector<Lab>& labs, Audience audience);

}  // namespace warplab
