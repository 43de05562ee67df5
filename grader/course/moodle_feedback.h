// The feedback pages as Moodle's "Upload multiple feedback files in a zip" takes them.
#pragma once
#include <map>
#include <string>

#include "grader/course/semester.h"
#include "grader/report/templates.h"

namespace warplab {

// Moodle's numbers belong to one assignment, so each has a zip with only its own labs. That of the assignment that
// was graded last is moodle-feedback.zip, and the others are moodle-feedback-<first lab>.zip. Returns bytes by name.
std::map<std::string, std::string> moodle_feedback_zips(const Templates& templates, const Semester& semester,
                                                        const Leaderboard& leaderboard);

}  // namespace warplab
