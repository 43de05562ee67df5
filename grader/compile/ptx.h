// What the kernels of a file do, from its PTX.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/model/source.h"

namespace warplab {

// What the functions that it calls do is included.
struct Kernel {
  std::string name;                                // mangled
  std::optional<std::vector<Place>> shared_use{};  // the first line that uses shared memory, if it is the student's
  bool tensor_cores = false;
};

std::vector<Kernel> read_kernels(const Source& source, std::string_view ptx);

}  // namespace warplab
