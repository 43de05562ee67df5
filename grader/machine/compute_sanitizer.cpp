#include "grader/machine/compute_sanitizer.h"

#include "common/text.h"
#include "grader/base/process.h"
#include "grader/config/installation.h"

namespace warplab {
namespace {

ComputeSanitizer try_compute_sanitizer(const Installation& installation, StopToken stop) {
  const auto program = find_compute_sanitizer(installation);
  if (!program) return {{}, "compute-sanitizer is not installed"};
  const Completed trial = run_to_end({{*program, "--error-exitcode", "1", installation.programs / "known_good"}}, stop);
  if (trial.succeeded() && contains(trial.output, "ERROR SUMMARY: 0 errors")) return {*program};
  const std::string why = to_utf8(trim(between(trial.output, "Error: ", "\n")));
  return {*program, "compute-sanitizer does not pass a known-good program here" + (why.empty() ? "" : ": " + why)};
}

}  // namespace

std::optional<std::filesystem::path> find_compute_sanitizer(const Installation& installation) {
  const std::filesystem::path beside_nvcc = installation.nvcc_folder / "compute-sanitizer";
  return exists(beside_nvcc) ? beside_nvcc : find_program("compute-sanitizer");
}

const ComputeSanitizer& ComputeSanitizerSearch::result(const Installation& installation, StopToken stop) {
  const std::lock_guard lock(mutex_);
  if (!result_) result_ = try_compute_sanitizer(installation, stop);
  return *result_;
}

}  // namespace warplab
