#pragma once
#include <span>
#include <string>

#include "common/problem.h"
#include "grader/model/finding.h"

namespace warplab {

// Gives the finding a map of the wrong elements. If the output is a picture, what was expected and got come above it.
void add_picture(Finding& finding, const Problem& problem, const std::string& case_name, const Contents& contents,
                 std::span<const std::byte> output);

}  // namespace warplab
