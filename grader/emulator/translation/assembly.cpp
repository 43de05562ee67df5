// The last steps of a translation: the values get their slots, and the blocks become one list of instructions.
#include <algorithm>

#include "grader/emulator/checks/shadow.h"
#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {
namespace {

constexpr std::uint32_t recursion_bytes = 16 * 1024;  // a GPU gives a thread 1 KiB, unless it is asked for more
constexpr std::uint32_t largest_stack = 1 << 20;

template <class Work>
void for_registers(Instruction& instruction, Work work) {
  for (Register& operand : instruction.operands) work(operand);
  if (instruction.guarded) work(instruction.guard);
}

// Most values live within one basic block. They share a few slots, which then stay in the processor's cache.
class Allocator {
 public:
  Allocator(Code& code, const std::vector<Value>& values) : slots(values.size()), code_(code), values_(values) {
    for (Register value = 0; value < values.size(); ++value) {
      if (values[value].fixed) slots[value] = fresh(values[value].wide);
    }
  }

  void place(Routine& routine, std::vector<BasicBlock>& blocks) {
    std::map<Register, Life> lives;
    for (BasicBlock& block : blocks) {
      for (Draft& draft : block.drafts) {
        const std::vector<Register>& operands = draft.instruction.operands;
        for_registers(draft.instruction, [&](Register value) {
          const bool only_written = !draft.instruction.guarded && !code_.keeps_registers &&
                                    std::count(operands.begin() + draft.results, operands.end(), value) == 0;
          Life& life = lives.try_emplace(value, Life{&block, &draft, &draft, only_written}).first->second;
          life.brief = life.brief && life.block == &block;
          life.last = &draft;
        });
      }
    }
    routine.first_slot = code_.slots;
    place(blocks, lives, false);
    routine.first_wide_slot = code_.slots;
    place(blocks, lives, true);
    routine.end_slot = code_.slots;
  }

  std::vector<Register> slots;  // by value

 private:
  struct Life {
    const BasicBlock* block;
    const Draft* first;
    const Draft* last;
    bool brief;
  };

  Register fresh(bool wide) { return std::exchange(code_.slots, code_.slots + (wide ? 2 : 1)); }

  void place(std::vector<BasicBlock>& blocks, const std::map<Register, Life>& lives, bool wide) {
    std::vector<Register> spare;
    for (BasicBlock& block : blocks) {
      for (Draft& draft : block.drafts) {
        std::set<Register> used;
        for_registers(draft.instruction, [&](Register value) {
          if (!values_[value].fixed && values_[value].wide == wide) used.insert(value);
        });
        for (const Register value : used) {
          if (lives.at(value).first != &draft) continue;
          const bool reuses = lives.at(value).brief && !spare.empty();
          slots[value] = reuses ? spare.back() : fresh(wide);
          if (reuses) spare.pop_back();
        }
        for (const Register value : used) {
          if (lives.at(value).brief && lives.at(value).last == &draft) spare.push_back(slots[value]);
        }
      }
    }
  }

  Code& code_;
  const std::vector<Value>& values_;
};

struct Writer {
  const Draft* draft;
  bool repeats;
};

struct Ancestors {
  std::set<Register> values;
  bool reads_memory = false;
  bool reads_memory_again = false;  // in a loop, or in a function
};

// All that the values in `pending` are computed from.
Ancestors ancestors_of(std::vector<Register> pending, const std::multimap<Register, Writer>& writers) {
  Ancestors found;
  while (!pending.empty()) {
    const Register value = pending.back();
    pending.pop_back();
    if (!found.values.insert(value).second) continue;
    for (auto [writer, end] = writers.equal_range(value); writer != end; ++writer) {
      const Draft& draft = *writer->second.draft;
      const std::string opcode = draft.origin.statement != nullptr ? draft.origin.statement->opcode : "";
      const bool reads = draft.role == Role::loads || draft.role == Role::stores ||
                         draft.instruction.flow == Flow::whole_warp || opcode == "tex" || opcode == "tld4";
      found.reads_memory = found.reads_memory || reads;
      found.reads_memory_again = found.reads_memory_again || (reads && writer->second.repeats);
      pending.insert(pending.end(), draft.instruction.operands.begin() + draft.results,
                     draft.instruction.operands.end());
      if (draft.instruction.guarded) pending.push_back(draft.instruction.guard);
    }
  }
  return found;
}

// Finds what decides a thread's way, and what decides its addresses.
void analyse(Code& code, const std::vector<Value>& values, const std::vector<std::vector<BasicBlock>>& bodies,
             const std::vector<Register>& slots) {
  std::multimap<Register, Writer> writers;
  std::vector<Register> conditions;
  std::vector<Register> addresses;
  for (const auto& blocks : bodies) {
    for (const BasicBlock& block : blocks) {
      for (const Draft& draft : block.drafts) {
        const Instruction& instruction = draft.instruction;
        for (std::size_t index = 0; index < draft.results; ++index)
          writers.emplace(instruction.operands[index], Writer{&draft, block.in_loop || draft.origin.routine != 0});
        if (instruction.guarded && instruction.flow != Flow::next) conditions.push_back(instruction.guard);
        if (instruction.flow == Flow::jump_table || instruction.flow == Flow::call)
          conditions.insert(conditions.end(), instruction.operands.begin(), instruction.operands.end());
        if (draft.role == Role::loads || draft.role == Role::stores) addresses.push_back(instruction.operands.back());
      }
    }
  }
  const Ancestors control = ancestors_of(conditions, writers);
  for (const Register value : control.values) {
    if (!values[value].fixed) code.control.emplace_back(slots[value], values[value].wide);
  }
  code.control_reads_memory = control.reads_memory_again;
  code.follows_data = control.reads_memory || ancestors_of(addresses, writers).reads_memory;
}

// The local memory that a call of the routine needs, with all that it calls.
std::uint32_t stack_bytes(Code& code, const std::vector<std::vector<BasicBlock>>& bodies, std::uint32_t routine,
                          std::map<std::uint32_t, std::optional<std::uint32_t>>& known) {
  if (!known.try_emplace(routine).second) {
    code.recursive = code.recursive || !known[routine];
    return known[routine].value_or(0);
  }
  std::uint32_t deepest = 0;
  const auto call = [&](std::uint32_t callee) {
    deepest = std::max(deepest, stack_bytes(code, bodies, callee, known));
  };
  for (const BasicBlock& block : bodies[routine]) {
    for (const Draft& draft : block.drafts) {
      if (draft.instruction.flow != Flow::call) continue;
      if (const auto callee = code.calls[draft.instruction.target].routine) {
        call(*callee);
      } else {
        for (const auto& entry : code.routine_at) call(entry.second);
      }
    }
  }
  const std::uint32_t gap = routine == 0 ? 0 : frame_alignment;
  known[routine] = std::min(largest_stack, gap + code.routines[routine].frame_bytes + deepest);
  return *known[routine];
}

void append(Code& code, std::uint32_t routine, std::vector<BasicBlock>& blocks, const std::vector<std::size_t>& order,
            const std::vector<Register>& slots) {
  const std::uint32_t first = code.routines[routine].entry = code.instructions.size();
  std::vector<std::uint32_t> starts(blocks.size());
  Origin origin{routine};
  for (std::size_t position = 0; position < order.size(); ++position) {
    BasicBlock& block = blocks[order[position]];
    starts[order[position]] = code.instructions.size();
    for (Draft& draft : block.drafts) {
      for_registers(draft.instruction, [&](Register& value) { value = slots[value]; });
      code.instructions.push_back(std::move(draft.instruction));
      code.origins.push_back(origin = draft.origin);
    }
    if (!block.next || (position + 1 < order.size() && order[position + 1] == *block.next)) continue;
    code.instructions.push_back({.flow = Flow::branch, .target = static_cast<std::uint32_t>(*block.next)});
    origin.statement = nullptr;
    code.origins.push_back(origin);
  }
  std::for_each(code.instructions.begin() + first, code.instructions.end(), [&](Instruction& instruction) {
    if (instruction.flow == Flow::branch) instruction.target = starts[instruction.target];
    if (instruction.flow != Flow::jump_table) return;
    for (std::uint32_t& target : code.jump_tables[instruction.target]) target = starts[target];
  });
}

}  // namespace

void assemble(Code& code, const std::vector<Value>& values, std::vector<std::vector<BasicBlock>>& bodies) {
  std::vector<std::vector<std::size_t>> orders;
  orders.reserve(bodies.size());
  for (std::vector<BasicBlock>& blocks : bodies) orders.push_back(order_blocks(code, blocks));
  Allocator allocator(code, values);
  for (std::size_t index = 0; index < bodies.size(); ++index) allocator.place(code.routines[index], bodies[index]);
  const std::vector<Register>& slots = allocator.slots;
  analyse(code, values, bodies, slots);
  std::map<std::uint32_t, std::optional<std::uint32_t>> stacks;
  const std::uint32_t stack = stack_bytes(code, bodies, 0, stacks);
  code.local_bytes =
      (stack + (code.recursive ? recursion_bytes : 0) + frame_alignment - 1) / frame_alignment * frame_alignment;
  for (std::uint32_t index = 0; index < bodies.size(); ++index) {
    append(code, index, bodies[index], orders[index], slots);
    for (auto& entry : code.routines[index].registers) entry.second = slots[entry.second];
    for (auto& entry : code.routines[index].unset) entry.second = slots[entry.second];
  }
  if (code.instructions.size() > Record::most_instructions) give_up("a kernel with so many instructions");
  for (Constant& constant : code.constants) constant.where = slots[constant.where];
  for (Special& special : code.specials) special.where = slots[special.where];
  code.frame_start = slots[code.frame_start];
  code.frame_end = slots[code.frame_end];
}

}  // namespace warplab::emulator
