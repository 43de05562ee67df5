#pragma once
#include <string>

#include "grader/course/course.h"

namespace warplab {

// The kit's handout with the course's own labs, points and deadlines, between its markers.
std::string handout_for(const Course& course, const std::string& handout);

}  // namespace warplab
