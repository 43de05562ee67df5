// The kernels and variables that the compiler's code has registered. The handle of each is its address on the host.
#pragma once
#include <optional>

#include "grader/runner/emulated/runtime.h"

namespace warplab::emulated {

struct HostKernel {
  std::string symbol;
  std::size_t module = 0;
  const emulator::Kernel* decoded = nullptr;
  // As cudaFuncSetAttribute has set them.
  std::optional<std::uint64_t> most_dynamic_shared_bytes{};
  int carveout = cudaSharedmemCarveoutDefault;
};

// These two throw Refused.
HostKernel& kernel_of(Handle handle);
Region& variable_of(Handle handle);

// On the host, the name of a device variable stands for a dummy, its shadow. Null unless the address lies in one.
const Region* variable_with_shadow_at(std::uint64_t address);

}  // namespace warplab::emulated
