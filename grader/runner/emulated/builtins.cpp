// Here they are not const. This file is compiled with debug information, so that gdb can print them.
#include "grader/runner/emulated/builtins.h"

#include <algorithm>
#include <array>

emu::Triple threadIdx;
emu::Triple blockIdx;
emu::Triple blockDim;
emu::Triple gridDim;

namespace emu {

void set_thread(Triple index) { threadIdx = index; }

void set_block(Triple index, Triple block_shape, Triple grid_shape) {
  blockIdx = index;
  blockDim = block_shape;
  gridDim = grid_shape;
}

bool is_builtin_variable(std::uintptr_t address) {
  const std::array all{&threadIdx, &blockIdx, &blockDim, &gridDim};
  return std::any_of(all.begin(), all.end(), [&](const Triple* each) {
    return address - reinterpret_cast<std::uintptr_t>(each) < sizeof(Triple);
  });
}

}  // namespace emu
