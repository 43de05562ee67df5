// The fibers' stacks. A thread that ends hands its stack to the next, so a kernel with no barrier needs only one.
#pragma once
#include <cstdint>

namespace emu {

// Returns the lowest address of `stack_bytes`.
char* take_stack();
void return_stack(char* stack);
bool is_thread_stack(std::uintptr_t address);

}  // namespace emu
