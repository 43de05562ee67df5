// Which of a GPU's times are held: those from a clock in the file's own process, and those that the judge's clock or
// the machine's ceiling contradicts.
#pragma once
#include <string>

#include "grader/model/lab.h"
#include "grader/model/timing.h"

namespace warplab {

// Why the file's time cannot be taken as true, if it cannot. The ceiling's series may be empty.
std::optional<std::string> doubt_about(const Lab& lab, const Series& file, bool tensor_cores, const Series& reference,
                                       const Series& ceiling);

}  // namespace warplab
