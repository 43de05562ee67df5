// Which of the machine's files a sandbox shows. Each appears under its own name, and nothing else exists.
#pragma once
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/config/installation.h"

namespace warplab {

struct Mount {
  enum class As { readable, writable, device, scratch, hidden };

  std::filesystem::path path;
  As as = As::readable;
};

// The system's programs and libraries, and the compilers and packages that the kit was built with.
std::vector<Mount> system_mounts(const Installation& installation);

// One of the kit's programs, with the loader and the libraries that a prebuilt one brings.
std::vector<Mount> program_mounts(const Installation& installation, const std::string& name);
std::vector<Mount> gpu_mounts();

// Bubblewrap's options; without `scratch_bytes`, scratch folders get no size. What does not exist is left out. A hidden
// folder is empty, wherever it would show through.
std::vector<std::string> mount_options(const std::vector<Mount>& wanted, std::optional<std::size_t> scratch_bytes);

}  // namespace warplab
