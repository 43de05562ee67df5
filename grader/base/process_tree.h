// A process and all that it has started, as /proc shows them.
#pragma once
#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <vector>

namespace warplab {

struct Census {
  int threads = 0;
  int awake = 0;  // threads that have neither stopped nor ended
  std::size_t resident_bytes = 0;
};

Census take_census(pid_t root);

// The bytes in the file systems that a sandbox has mounted at these paths, which only its own processes see.
std::size_t bytes_in_private_folders(pid_t sandbox, const std::vector<std::filesystem::path>& folders);

}  // namespace warplab
