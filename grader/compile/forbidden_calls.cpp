#include "grader/compile/forbidden_calls.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "grader/base/demangle.h"
#include "grader/compile/lines.h"

namespace warplab {
namespace {

constexpr const char* library_hint = "no lab may call a library that does the job.";

// Why the lab forbids a call to this external function, if it does.
std::optional<std::string> objection(const Lab& lab, const std::string& name) {
  if (starts_with_any(name, {"cublas", "cblas_", "cudnn", "cufft", "cusparse", "cutensor", "npp", "ippi", "cv::"}))
    return library_hint;
  if (starts_with_any(name, {"_ZGVbN", "_ZGVcN", "_ZGVdN", "_ZGVeN"})) return library_hint;  // glibc's vector math
  if (name == "dlopen" || name == "dlmopen" || name == "dlsym" || name == "dlvsym" ||
      starts_with_any(name, {"nvrtc", "cudaLibraryLoad"})) {
    return "all of your code must be in your file.";
  }
  if (starts_with_any(name, {"cupti", "warplab::", "__real_", "__wrap_", "runner_main"}))
    return "that is a part of the grader.";
  if (name == "cudaDeviceReset" || name == "cudaThreadExit")
    return "it would free the caller's buffers; leave it to main.";
  if (starts_thread(name) && !lab.cuda() && lab.settings.threads == 1) return "this lab runs on one thread.";
  return std::nullopt;
}

std::string without_parameters(const std::string& name) { return name.substr(0, name.find_first_of("(<")); }

// Block-wide and warp-wide parts of CUB are allowed. They bring no kernel of their own but an empty one.
bool is_library_kernel(const Kernel& kernel) {
  const bool in_library = kernel.name.starts_with("_ZN3cub") || kernel.name.starts_with("_ZN6thrust");
  return in_library && !contains(kernel.name, "EmptyKernel");
}

}  // namespace

bool starts_thread(const std::string& function) {
  return starts_with_any(function, {"std::thread::_M_start_thread", "GOMP_parallel"}) || function == "pthread_create" ||
         function == "thrd_create" || function == "fork" || function == "clone";
}

Findings forbidden_calls(const Lab& lab, const CompiledCode& code, const std::vector<Kernel>& launched) {
  Findings findings;
  std::set<std::string> seen;
  for (const auto& [section, reference] : code.object.references) {
    const auto symbol = code.object.symbols.find(reference.target);
    if (!code.sections.contains(section) || symbol == code.object.symbols.end()) continue;
    if (!symbol->second.section.empty() || !seen.insert(reference.target).second) continue;
    const std::string name = demangle(reference.target);
    if (const std::optional<std::string> hint = objection(lab, name)) {
      findings.push_back({Kind::forbidden_call, "this calls " + without_parameters(name), *hint,
                          places_of(code.object, reference.from)});
    }
  }
  if (std::any_of(launched.begin(), launched.end(), is_library_kernel)) {
    findings.push_back({Kind::forbidden_call, "a device-wide algorithm of Thrust or CUB is called", library_hint});
  }
  return findings;
}

}  // namespace warplab
