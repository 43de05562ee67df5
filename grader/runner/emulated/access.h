// Checks one load or store of the student's code.
#pragma once
#include <cstddef>

#include "grader/runner/emulated/regions.h"

namespace emu {

enum class Use { read, write, volatile_read, volatile_write, atomic, compare_and_swap };

inline bool writes(Use use) { return use != Use::read && use != Use::volatile_read; }

// `frame` is the frame of the hook that the code has called.
void check_access(std::uintptr_t address, std::size_t bytes, Use use, void* const* frame);

// Reports an access to memory that is not wholly within one region of the device.
[[noreturn]] void fail_outside(std::uintptr_t address, const std::string& what, const std::string& action);

// String literals, and the constants from which local arrays are filled.
bool is_literal(std::uintptr_t address);

}  // namespace emu
