#pragma once
#include <string>

#include "grader/model/profile.h"
#include "grader/report/templates.h"

namespace warplab {

std::string roofline_text(const Roofline& roofline);
std::string roofline_chart(const Templates& templates, const std::string& lab, const Roofline& roofline);

}  // namespace warplab
