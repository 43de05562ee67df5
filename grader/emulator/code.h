// A kernel and the functions that it may call, ready to run.
#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/emulator/instruction.h"
#include "grader/emulator/ptx/module.h"

namespace warplab::emulator {

// Where a variable or parameter lies in the local memory of one call.
struct LocalVariable {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

// A call's frame starts at the next multiple of this after its caller's.
inline constexpr std::uint32_t frame_alignment = 32;

// One of the functions.
struct Routine {
  const Module* module = nullptr;
  const Function* function = nullptr;
  std::uint32_t entry = 0;  // the index of its first instruction
  std::uint32_t frame_bytes = 0;
  std::map<std::string, LocalVariable, std::less<>> locals{};
  // By name. With Code::keeps_registers each has a place of its own; otherwise short-lived ones share.
  std::map<std::string, Register, std::less<>> registers{};
  // For each that may be read before it is set, one that is 0 in the lanes where it is set.
  std::map<std::string, Register, std::less<>> unset{};
  // All of its registers lie here, the narrow ones first.
  Register first_slot = 0;
  Register first_wide_slot = 0;
  Register end_slot = 0;
};

// Where an instruction comes from.
struct Origin {
  std::uint32_t routine = 0;
  const Statement* statement = nullptr;  // null for one that the emulator has added
  std::uint32_t location = 0;            // an index into the module's locations
  std::uint32_t own_location = 0;        // see Code::own_line; 0 for none
};

// Bits 24 to 31 of an address in the shared space number the variable, so that an overrun does not land in the next.
struct SharedVariable {
  std::string symbol;
  std::string name;
  std::uint32_t offset = 0;  // where a GPU has it
  std::uint32_t bytes = 0;
};

struct CallSite {
  std::optional<std::uint32_t> routine;  // nothing for a call through a pointer
  std::vector<LocalVariable> arguments;  // in the caller's frame
  std::vector<LocalVariable> results;
};

struct Constant {
  Register where;
  std::uint64_t bits;
  bool wide;
};

// A register that is filled at the start of a launch, a block or a warp.
struct Special {
  Register where;
  unsigned which;  // see special_registers.h
};

struct SourceLine {
  std::string file;
  int line = 0;

  std::string text() const { return file + ":" + std::to_string(line); }
};

struct Code {
  std::vector<Instruction> instructions;
  std::vector<Origin> origins;    // one for each
  std::vector<Routine> routines;  // the kernel comes first
  std::vector<CallSite> calls;
  std::vector<std::vector<std::uint32_t>> jump_tables;
  std::map<std::uint64_t, std::uint32_t> routine_at;  // by a function's address

  Register slots = 0;
  std::vector<Constant> constants;
  std::vector<Special> specials;
  std::vector<std::pair<Register, bool>> control;  // decide which way a thread goes; and whether each is wide
  bool control_reads_memory = false;               // some of those come from loads that a thread may run more than once
  bool follows_data = false;                       // what it reads may decide where it goes, or what else it reads
  bool recursive = false;
  bool of_library = false;       // the kernel itself is not the user's, though it may call the user's functions
  bool keeps_registers = false;  // the module has debugging information
  bool communicates = false;     // it has atomics, or volatile accesses, that may go to global memory
  // Each lane's, as offsets into its local memory.
  Register frame_start = 0;
  Register frame_end = 0;

  std::vector<SharedVariable> shared;       // the last is the dynamic shared memory
  std::uint32_t reserved_shared_bytes = 0;  // at its start, for cooperative groups
  std::uint32_t local_bytes = 0;            // of a thread
  std::vector<LocalVariable> parameters;

  std::uint32_t index_of(const Instruction& instruction) const { return &instruction - instructions.data(); }
  // The innermost line of the user's own files, among those that the instruction is inlined into. Where the
  // compiler does not say, it is the last such line before it.
  std::optional<SourceLine> own_line(std::uint32_t instruction) const;
  // Whether it is written in such a file itself.
  bool is_own(std::uint32_t instruction) const;
  // Deeper than an intrinsic such as atomicAdd, or in a library's kernel. CUB, for one, computes with items that it has
  // not loaded, and drops the results.
  bool is_deep_in_library(std::uint32_t instruction) const;
};

// For the listeners.
const Code& code_of(const Warp& warp);
// Of the instruction or, within a library's function, of the call that led there.
std::optional<SourceLine> line_of(const Instruction& instruction, const Warp& warp, unsigned lane);
std::array<std::uint32_t, 3> thread_index(const Warp& warp, unsigned lane);
std::array<std::uint32_t, 3> block_index(const Warp& warp);
// With no check and no record. Null if the thread could not read those bytes.
const std::byte* peek(Warp& warp, unsigned lane, Space space, std::uint64_t address, std::size_t bytes);

}  // namespace warplab::emulator
