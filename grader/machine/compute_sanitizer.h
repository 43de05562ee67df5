#pragma once
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "grader/base/stop_token.h"
#include "grader/config/installation.h"

namespace warplab {

struct ComputeSanitizer {
  std::filesystem::path program;
  std::optional<std::string> obstacle{};  // why it cannot be used
};

std::optional<std::filesystem::path> find_compute_sanitizer(const Installation& installation);

// Finds the tool and tries it on a known-good program. That takes a second, so it is done once, when first needed.
class ComputeSanitizerSearch {
 public:
  // With a result, it searches for nothing.
  explicit ComputeSanitizerSearch(std::optional<ComputeSanitizer> result = {}) : result_(std::move(result)) {}

  const ComputeSanitizer& result(const Installation& installation, StopToken stop);

 private:
  std::mutex mutex_;
  std::optional<ComputeSanitizer> result_;
};

}  // namespace warplab
