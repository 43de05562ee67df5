// A process and all that it has started, as /proc shows them.
#pragma once
#include <sys/types.h>

#include <cstddef>

namespace warplab {

struct Census {
  int threads = 0;
  int awake = 0;  // threads that have neither stopped nor ended
  std::size_t resident_bytes = 0;
};

Census take_census(pid_t root);

}  // namespace warplab
