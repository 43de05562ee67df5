// What a student reads in the browser: the pages of the students' copy, as HTML.
#pragma once
#include <string>

#include "grader/course/course.h"

namespace warplab {

std::string lab_page_html(const Installation& installation, const Lab& lab);
std::string handout_html(const Installation& installation, const Course& course);

}  // namespace warplab
