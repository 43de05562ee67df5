#pragma once
#include <string>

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

}  // namespace warplab
