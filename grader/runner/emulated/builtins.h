// Sets what a kernel reads as threadIdx, blockIdx, blockDim and gridDim.
#pragma once
#include <cstdint>

namespace emu {

struct Triple {
  unsigned x, y, z;
};

void set_thread(Triple index);
void set_block(Triple index, Triple block_shape, Triple grid_shape);
bool is_builtin_variable(std::uintptr_t address);

}  // namespace emu
