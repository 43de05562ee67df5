// Finds files that are alike, with SIM.
#pragma once
#include <string>
#include <vector>

#include "grader/base/stop_token.h"
#include "grader/course/semester.h"
#include "grader/model/similar_pair.h"

namespace warplab {

// Compares each student's or group's latest attempt. Most alike first. Throws GraderError if SIM is not installed.
std::vector<SimilarPair> similar_pairs(const Lab& lab, const Semester& now, const std::vector<Semester>& earlier,
                                       int least_percent, StopToken stop);

}  // namespace warplab
