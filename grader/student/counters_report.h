// Reads what the emulator's counters have written, for a lab's file or for a whole program.
#pragma once
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "grader/compile/build_folder.h"
#include "grader/model/profile.h"

namespace warplab {

// The user's line that FILE:LINE means, if it is theirs.
using PlaceFinder = std::function<std::optional<Place>(std::string_view location)>;

// Fills in the lines, the instructions and, as the least bytes, the footprint. Throws GraderError.
KernelProfile read_counters(std::string_view report, const PlaceFinder& place_of);

// Adds what ptxas says of each kernel that the report has seen launched. It does nothing unless nvcc has made the PTX.
void add_resources(KernelProfile& profile, std::string_view report, const BuildFolder& build_folder,
                   const std::filesystem::path& ptx);

// The share of a multiprocessor's warps that can be there at once. Nothing for a GPU whose limits we do not know.
std::optional<double> occupancy_of(const KernelResources& kernel, int capability);

}  // namespace warplab
