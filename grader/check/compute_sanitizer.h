#pragma once
#include <filesystem>
#include <string>

namespace warplab {

struct ComputeSanitizer {
  std::filesystem::path program;
  std::string obstacle;  // why it cannot be used; empty when it can
};

// Finds the tool and tries it on a known-good program, once.
const ComputeSanitizer& compute_sanitizer();

}  // namespace warplab
