// What loads, stores, atomics and copies share.
#pragma once
#include <bit>

#include "grader/emulator/checks/bounds.h"
#include "grader/emulator/checks/synchronisation.h"
#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {

// It lies in an instruction's first two options. The address is the last operand.
struct Transfer {
  Space space = Space::generic;
  Use use = Use::read;
  std::uint8_t bytes = 0;
  bool narrow = false;    // the address has 32 bits
  bool releases = false;  // it is a fence too
  bool acquires = false;
  Scope scope = Scope::device;
  std::uint8_t operation = 0;
};

inline Transfer transfer_of(const Instruction& instruction) {
  return std::bit_cast<Transfer>(std::array{instruction.options[0], instruction.options[1]});
}

inline Attempt attempt_of(const Instruction& instruction, Warp& warp) {
  const Transfer transfer = transfer_of(instruction);
  return {instruction,
          warp,
          warp.values<std::uint32_t>(instruction.operands.back()),
          transfer.narrow,
          instruction.offset,
          transfer.space,
          transfer.use,
          transfer.bytes};
}

// Takes .relaxed, .acquire and their kin, the scope, and all hints for the caches. Returns whether the access is
// strong.
bool take_semantics(Decoder& decoder, Transfer& transfer);
Scope take_scope(Decoder& decoder);

// For a plain load, whose element is then checked for races and garbage by that instruction, and not by the load.
Instruction check_of_element(const Instruction& load, std::size_t element);
void leave_element_unchecked(Instruction& load, std::size_t element);
// For a plain load whose results are only copied; see Attempt.
void mark_as_copy(Instruction& load);

// Adds the address to the sources.
Instruction& emit_transfer(Decoder& decoder, Handler handler, Transfer transfer, const Operand& address,
                           const std::vector<Register>& results, std::vector<Register> sources);

}  // namespace warplab::emulator
