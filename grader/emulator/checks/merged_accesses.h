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

// ptxas must know an alignment when it compiles. The sign of that is taken to be that all lanes have the same, and have
// had each time that the instruction has run.
class Alignment {
 public:
  void see(const MemoryRequest& request);
  // The offset within so many bytes, a power of two, that all requests have had.
  std::optional<unsigned> within(unsigned bytes) const;

 private:
  std::optional<std::uint32_t> first_;
  std::uint32_t differing_bits_ = 0;
};

// The bytes that each lane moves once an access of `bytes` is merged. Nothing if the access to a lower address stands
// for it.
std::optional<unsigned> merged_bytes(unsigned bytes, Neighbours neighbours, const Alignment& alignment);

}  // namespace warplab::emulator
