#include "grader/cli/shared.h"

#include <fmt/core.h>

#include "grader/sandbox/sandbox.h"

namespace warplab {
namespace fs = std::filesystem;

int exit_code(const Result& result) {
  if (!is_decided(result.verdict)) return exit_no_verdict;
  return result.verdict == Verdict::accepted ? exit_accepted : exit_rejected;
}

std::shared_ptr<const Sandbox> sandbox_for_strangers(const Options& options, const std::vector<fs::path>& secrets) {
  try {
    return options.no_sandbox ? nullptr : std::make_shared<const Sandbox>(secrets);
  } catch (const NoSandbox& obstacle) {
    throw GraderError(
        fmt::format("nothing was graded, since no sandbox can be made: {}. To mend: {}. "
                    "Or give --no-sandbox, and students' code runs with your rights",
                    obstacle.what(), obstacle.remedy));
  }
}

std::optional<std::string> lab_of(const Options& options) {
  return options.lab.empty() ? std::nullopt : std::optional(options.lab);
}

Encoding encoding_of(const Options& options) {
  if (options.encoding && !is_encoding(*options.encoding))
    throw InputError(fmt::format("'{}' is no encoding; iconv -l lists them, such as windows-1252", *options.encoding));
  return options.encoding;
}

}  // namespace warplab
