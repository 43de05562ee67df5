// From a kernel's statements to its Code. The steps are:
//
//   find the functions and shared variables → decode → move and add checks → order the blocks → place registers
#pragma once
#include <optional>
#include <vector>

#include "grader/emulator/code.h"
#include "grader/emulator/decoder.h"
#include "grader/emulator/instructions/moves.h"
#include "grader/emulator/machine.h"

namespace warplab::emulator {

// What an instruction does with its sources.
enum class Role {
  computes,
  moves,      // or masks and packs: a part that was never set may well be dropped
  selects,    // the last source chooses between the others
  loads,      // the last source is an address
  stores,     // the same, and the others leave the thread
  stashes,    // the same, but they stay in its local memory
  exchanges,  // with other lanes
};

// An instruction whose operands are still the numbers of values, and whose target is a basic block.
struct Draft {
  Instruction instruction;
  std::size_t results = 0;
  Role role = Role::computes;
  Origin origin{};
};

struct BasicBlock {
  std::vector<Draft> drafts;
  std::optional<std::size_t> next;  // unless it always leaves by its last instruction
  bool in_loop = false;
};

struct Value {
  bool wide = false;
  bool fixed = false;  // a constant or a special register, which no instruction writes
};

class Translation {
 public:
  Translation(Machine& machine, Code& code);

  // Throws FatalFault.
  void translate(const Definition& kernel);

  Code& code() { return code_; }
  Machine& machine() { return machine_; }
  const Routine& routine() const { return code_.routines[current_]; }
  const std::vector<Value>& values() const { return values_; }

  Register new_value(bool wide);
  Register constant(std::uint64_t bits, bool wide);
  Register carry();
  // Each is empty if the name is of another kind.
  std::optional<Register> named_register(const std::string& name);
  std::optional<Register> special_register(const std::string& name);
  std::optional<std::uint64_t> fixed_address(const std::string& name);  // within the variable's own space
  std::optional<Space> space_of(const std::string& name);
  std::optional<LocalVariable> local_variable(const std::string& name) const;
  std::optional<LocalVariable> kernel_parameter(const std::string& name) const;
  std::optional<std::uint32_t> routine_named(const std::string& name) const;
  // Whether another statement names the register too.
  bool is_used(const std::string& name);
  // Throws UnknownForm.
  std::uint32_t block_at(const std::string& label) const;

  Draft& add(Draft draft);
  Draft& last() { return bodies_[current_][block_].drafts.back(); }

 private:
  void add_routine(const Definition& definition);
  void find_routines(const Definition& kernel);
  void lay_out_shared_memory();
  const Variable* variable_named(const Routine& routine, const std::string& name) const;
  void decode_routine();
  void decode(const Statement& statement);
  std::uint32_t own_location(std::uint32_t location);

  Machine& machine_;
  Code& code_;
  std::vector<Value> values_;
  std::map<std::pair<std::uint64_t, bool>, Register> constants_;
  std::map<const Variable*, std::uint32_t> shared_addresses_;
  std::vector<std::vector<BasicBlock>> bodies_;  // one for each routine

  // While a routine is decoded.
  std::uint32_t current_ = 0;
  std::size_t block_ = 0;
  std::map<std::size_t, std::uint32_t> block_starts_;  // by statement
  std::optional<Register> carry_;
  std::map<std::string, int> mentions_;
  Origin origin_;
};

std::vector<std::size_t> successors(const Code& code, const BasicBlock& block);

// Returns the blocks that can be reached, in an order in which lanes that have parted meet again as soon as they can:
// a block comes after all that lead to it, a loop lies in one piece, and it goes back to its start in one place.
std::vector<std::size_t> order_blocks(Code& code, std::vector<BasicBlock>& blocks);

void check_speculative_loads_late(Translation& translation, std::vector<BasicBlock>& blocks);

// Adds the instructions that notice the use of a register which was never set.
void track_unset_values(Translation& translation, Routine& routine, std::vector<BasicBlock>& blocks);

// Gives each value its slots, and fills in the code's instructions.
void assemble(Code& code, const std::vector<Value>& values, std::vector<std::vector<BasicBlock>>& bodies);

}  // namespace warplab::emulator
