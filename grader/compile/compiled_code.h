#pragma once
#include <set>
#include <string>
#include <vector>

#include "grader/compile/object.h"
#include "grader/compile/ptx.h"
#include "grader/model/source.h"

namespace warplab {

struct CompiledCode {
  const Object& object;
  std::set<std::string> sections;  // that the lab's functions reach
  std::vector<Kernel> kernels;     // all that the file holds
};

}  // namespace warplab
