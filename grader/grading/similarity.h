// Finds files that are alike, with SIM.
#pragma once
#include <string>
#include <vector>

#include "grader/intake/submissions.h"

namespace warplab {

struct SimilarPair {
  std::string lab;
  std::string student;
  std::string file;
  std::string other;  // a student's key, or a solution's name
  std::string other_file;
  std::string other_kind;  // student, previous or solution
  int percent;             // of either file that the other also holds, whichever is more
};

// Most alike first. Throws GraderError if SIM is not installed.
std::vector<SimilarPair> similar_pairs(const Lab& lab, const Submissions& now, const std::vector<Submissions>& earlier,
                                       int least_percent);

}  // namespace warplab
