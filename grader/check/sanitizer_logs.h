// Turns the reports of the sanitizers into findings.
#pragma once
#include <string_view>

#include "grader/model/source.h"

namespace warplab {

// AddressSanitizer and UBSan.
Findings read_cpu_sanitizer_log(std::string_view log, const Source& source);

// compute-sanitizer. `memory_map` is the runner's /proc/self/maps, or empty.
Findings read_gpu_sanitizer_log(std::string_view log, const Source& source, std::string_view memory_map);

}  // namespace warplab
