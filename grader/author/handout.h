#pragma once
#include <string>

#include "grader/course/course.h"

namespace warplab {

// How to use the course's server. Empty if the course names none.
std::string server_section(const Course& course);

// The kit's handout with the course's own labs, points and deadlines, between its markers.
std::string handout_for(const Course& course, const std::string& handout);

}  // namespace warplab
