#pragma once
#include <string>

#include "grader/base/descriptor.h"

namespace warplab::gpu {

// What kernels print. The runtime writes it to this process's standard streams, which from now on lead here.
class Printed {
 public:
  Printed();

  // What has come since this was last called, up to `most` bytes. The rest is dropped.
  std::string take(std::size_t most);

 private:
  Descriptor file_;
};

}  // namespace warplab::gpu
