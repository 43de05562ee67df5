// Runs a file that is right with other block shapes, and at other sizes.
#pragma once

#include "grader/base/progress.h"
#include "grader/check/seed.h"
#include "grader/compile/program.h"
#include "grader/machine/testbed.h"
#include "grader/model/lab.h"
#include "grader/model/sweep.h"

namespace warplab {

// The lab at each size of its sweep. Throws InputError for one that is too large.
std::vector<Lab> at_swept_sizes(const Lab& lab);

// Whether the program launches blocks of the same size, whatever shape it is given.
bool ignores_shape(const Lab& lab, Program program, const Seed& seed);

// `sized` is from at_swept_sizes. An emulated program is checked, but not timed.
Sweep sweep(const std::vector<Lab>& sized, const Program& program, const Testbed& testbed, const Seed& seed,
            const Progress& progress);

}  // namespace warplab
