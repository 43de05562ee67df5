#pragma once
#include <string>

#include "grader/model/profile.h"

namespace warplab {

std::string roofline_text(const Roofline& roofline);
std::string roofline_chart(const std::string& lab, const Roofline& roofline);

}  // namespace warplab
