// Moodle's grading worksheet says when each student handed in, and who has an extension. That holds for one assignment,
// so it is written into that assignment's submissions.
#pragma once
#include <set>
#include <string>

#include "grader/course/stored.h"

namespace warplab {

// Does nothing unless the stored roster is a worksheet. `run` has just read a download, if it had one. A roster that
// was not `given` with it tells only of what is new.
void apply_worksheet(Stored& stored, std::int64_t run, bool given);

// The labs of the newest download that has the stored worksheet's numbers. Another assignment may have had the same
// ones.
std::set<std::string> labs_of_worksheet(const Stored& stored);

// Whether the worksheet is that of an assignment in which the lab was handed in.
bool is_worksheet_of(const Roster& worksheet, const Stored& stored, const std::string& lab);

// Returns whether any is new or has changed.
bool add_extensions(Stored& stored, const Roster& worksheet, const std::string& lab);

// The members of the group that a file came under the name of. Some versions of Moodle add a member's name to it.
std::set<std::size_t> group_named_by(const Identity& who, const Roster& roster);

}  // namespace warplab
