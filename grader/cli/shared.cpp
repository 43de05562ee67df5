#include "grader/cli/shared.h"

#include <fmt/core.h>

#include "grader/intake/gradebook.h"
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

Roster roster_of(const Options& options) { return options.roster ? read_gradebook(*options.roster).roster : Roster(); }

void require_output_path(const std::string& output, const std::string& input) {
  std::error_code absent;
  std::string why;
  if (!fs::is_directory(fs::absolute(output).parent_path(), absent)) why = "its folder does not exist";
  if (fs::is_directory(output, absent)) why = "it is a folder";
  if (fs::equivalent(input, output, absent)) why = "it is the input";
  if (!why.empty()) throw InputError(fmt::format("cannot write {}: {}", output, why));
}

}  // namespace warplab
