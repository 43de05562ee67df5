// A roster says more than who is in the class: who is in which group and, in Moodle's worksheet, when each student
// handed in and who has an extension. These hold for one assignment, so they are written into its submissions.
#pragma once
#include <set>
#include <string>

#include "grader/course/stored.h"

namespace warplab {

// `run` has just read a download, if it had one. A roster that was not `given` with it is the stored one, and so tells
// only of what is new. Throws InputError.
void apply_roster_facts(Stored& stored, const Course& course, std::int64_t run, bool given);

// Whether Moodle's worksheet is that of an assignment in which the lab was handed in.
bool is_worksheet_of(const Roster& worksheet, const Stored& stored, const std::string& lab);

// Returns whether any is new or has changed.
bool add_extensions(Stored& stored, const Roster& worksheet, const std::string& lab);

}  // namespace warplab
