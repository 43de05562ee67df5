// Students hand in last week's lab again, above all in a zipped kit, and the odd one next week's. Such a file is a
// stray.
#pragma once
#include <vector>

#include "grader/course/stored.h"

namespace warplab {

// Sets `stray` in the files of one download. Its own labs are those for which most of its students have new work.
void mark_strays(std::vector<Submission>& found, const Stored& stored, const Course& course);

}  // namespace warplab
