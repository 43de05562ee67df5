// ptxas turns a thread's accesses to neighbouring words of shared memory into one of 8 or 16 bytes, where that is
// aligned. The PTX still has them apart, and counted so they would show bank conflicts that a GPU does not have.
#pragma once
#include <bitset>
#include <optional>
#include <vector>

#include "grader/emulator/code.h"
#include "grader/emulator/listener.h"

namespace warplab::emulator {

// Of a load or store: which words, from three before its own first to three after it, are used by it and by the
// instructions that it could be merged with.
using Neighbours = std::bitset<7>;

// One for each instruction.
std::vector<Neighbours> find_neighbours(const Code& code);

// The bytes that each lane moves once the request is merged. Nothing if the request for a lower address stands for it.
std::optional<unsigned> merged_bytes(const MemoryRequest& request, Neighbours neighbours);

}  // namespace warplab::emulator
