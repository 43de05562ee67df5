// Groups change from week to week, and a late file belongs to those of its own lab. So each lab keeps the roster that
// its download was graded with, and a group's members are written into its submissions.
#pragma once
#include "grader/course/stored.h"

namespace warplab {

// `run` has just read a download, if it had one, and the stored roster was `given` with it or earlier. A group that was
// bound by mistake is undone by `individual`, or by grading its download again with another roster. Throws InputError.
void bind_groups(Stored& stored, const Course& course, std::int64_t run, bool given);

}  // namespace warplab
