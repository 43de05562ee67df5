#pragma once
#include "grader/runner/emulated/runtime.h"

namespace warplab::emulated {

// A CUDA array is an allocation whose rows and planes follow each other without a gap. Its handle is its address.
struct Array {
  Region* region;
  cudaChannelFormatDesc format;
  std::uint64_t element_bytes;
  std::array<std::uint64_t, 3> extent;  // 1 in a dimension that it lacks

  std::uint64_t pitch() const { return extent[0] * element_bytes; }
};

// Throws Refused.
const Array& array_of(Handle handle);

}  // namespace warplab::emulated
