#pragma once
#include <stdexcept>

namespace warplab {

// A fault of the machine or the grader, which becomes grader_error.
class GraderError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace warplab
