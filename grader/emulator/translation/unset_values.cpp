// Finds the registers that may be read before they are set, and adds the instructions of checks/unset_marks.h.
#include <algorithm>
#include <set>

#include "grader/emulator/checks/unset_marks.h"
#include "grader/emulator/instructions/addressing.h"
#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {
namespace {

using Registers = std::set<Register>;

template <class Work>
void for_sources(const Draft& draft, Work work) {
  if (draft.instruction.guarded) work(draft.instruction.guard);
  std::for_each(draft.instruction.operands.begin() + draft.results, draft.instruction.operands.end(), work);
}

// Those that some way through the blocks reads before it writes them.
Registers read_before_written(const Code& code, const std::vector<Value>& values,
                              const std::vector<BasicBlock>& blocks) {
  std::vector<Registers> written(blocks.size());
  std::vector<std::vector<std::size_t>> predecessors(blocks.size());
  std::vector<std::pair<std::size_t, Register>> pending;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    for (const std::size_t next : successors(code, blocks[index])) predecessors[next].push_back(index);
    for (const Draft& draft : blocks[index].drafts) {
      for_sources(draft, [&](Register source) {
        if (!values[source].fixed && !written[index].contains(source)) pending.emplace_back(index, source);
      });
      // Only inline PTX writes under a guard, and it knows what it does.
      written[index].insert(draft.instruction.operands.begin(), draft.instruction.operands.begin() + draft.results);
    }
  }
  std::vector<Registers> needed(blocks.size());
  while (!pending.empty()) {
    const auto [index, value] = pending.back();
    pending.pop_back();
    if (!needed[index].insert(value).second) continue;
    for (const std::size_t before : predecessors[index]) {
      if (!written[before].contains(value)) pending.emplace_back(before, value);
    }
  }
  return needed[0];
}

bool passes_marks_on(const Draft& draft) { return draft.role <= Role::selects && draft.instruction.flow == Flow::next; }

Registers all_affected(Registers affected, const std::vector<BasicBlock>& blocks) {
  for (std::size_t known = 0; std::exchange(known, affected.size()) != affected.size();) {
    for (const BasicBlock& block : blocks) {
      for (const Draft& draft : block.drafts) {
        const auto sources = draft.instruction.operands.begin() + draft.results;
        const auto is_affected = [&](Register source) { return affected.contains(source); };
        if (passes_marks_on(draft) && std::any_of(sources, draft.instruction.operands.end(), is_affected))
          affected.insert(draft.instruction.operands.begin(), sources);
      }
    }
  }
  return affected;
}

Purpose purpose_of_store(const Transfer& transfer) {
  if (transfer.space == Space::generic && !transfer.narrow) return stored_anywhere;
  return transfer.space == Space::global ? stored_globally : stored;
}

class Marker {
 public:
  Marker(Translation& translation, const Registers& affected)
      : translation_(translation), set_(translation.constant(0, false)) {
    for (const Register value : affected) marks[value] = translation.new_value(false);
  }

  // Adds what has to come before the draft.
  void precede(const Draft& draft, std::vector<Draft>& drafts) const {
    const Instruction& own = draft.instruction;
    const auto add = [&](Handler handler, std::vector<Register> operands, std::size_t results) -> Instruction& {
      const Instruction added{.run = handler,
                              .operands = std::move(operands),
                              .guarded = own.guarded,
                              .guard_negated = own.guard_negated,
                              .guard = own.guard};
      return drafts.emplace_back(Draft{added, results, Role::moves, draft.origin}).instruction;
    };
    if (own.guarded && marks.contains(own.guard)) add(check_mark, {mark_of(own.guard)}, 0).guarded = false;
    const bool has_address = draft.role == Role::loads || draft.role == Role::stores || draft.role == Role::stashes;
    for (std::size_t index = draft.results; has_address && index < own.operands.size(); ++index) {
      const bool is_address = index + 1 == own.operands.size();
      if (!marks.contains(own.operands[index]) || (!is_address && draft.role != Role::stores)) continue;
      const Purpose purpose = is_address ? choice : purpose_of_store(transfer_of(own));
      std::vector<Register> checked{mark_of(own.operands[index])};
      if (purpose == stored_anywhere) checked.push_back(own.operands.back());
      add(check_mark, checked, 0).options = {purpose, own.operands.size() > 2};
    }
    std::vector<Register> operands;
    for (std::size_t index = 0; index < draft.results; ++index) {
      if (marks.contains(own.operands[index])) operands.push_back(mark_of(own.operands[index]));
    }
    const auto results = static_cast<std::uint32_t>(operands.size());
    if (results == 0) return;
    for (std::size_t index = draft.results; passes_marks_on(draft) && index < own.operands.size(); ++index) {
      const Register source = own.operands[index];
      const bool chooses = draft.role == Role::selects && index + 1 == own.operands.size();
      if (draft.role != Role::moves || !translation_.values()[source].fixed)
        operands.push_back(chooses ? source : mark_of(source));
    }
    const Role role = draft.role == Role::selects && operands.size() != results + 3 ? Role::moves : draft.role;
    if (operands.size() == results) operands.push_back(set_);
    add(pass_marks_on, operands, results).options = {results, static_cast<std::uint32_t>(role)};
  }

  std::map<Register, Register> marks;

 private:
  Register mark_of(Register value) const { return marks.contains(value) ? marks.at(value) : set_; }

  const Translation& translation_;
  Register set_;
};

}  // namespace

void track_unset_values(Translation& translation, Routine& routine, std::vector<BasicBlock>& blocks) {
  const Registers unset = read_before_written(translation.code(), translation.values(), blocks);
  if (unset.empty()) return;
  const Marker marker(translation, all_affected(unset, blocks));
  for (BasicBlock& block : blocks) {
    std::vector<Draft> drafts;
    for (Draft& draft : block.drafts) {
      marker.precede(draft, drafts);
      drafts.push_back(std::move(draft));
    }
    block.drafts = std::move(drafts);
  }
  const Origin origin{blocks.back().drafts.back().origin.routine};
  const auto start_as = [&](Register value, std::uint64_t bits) {
    const bool wide = translation.values()[value].wide;
    blocks[0].drafts.push_back(
        {{wide ? copy_wide : copy_narrow, {value, translation.constant(bits, wide)}}, 1, Role::moves, origin});
  };
  for (const auto& [value, mark] : marker.marks) start_as(mark, unset.contains(value) ? never_set : 0);
  for (const auto& [name, value] : routine.registers) {
    if (unset.contains(value)) start_as(value, routine.function->registers.at(name) == types::pred ? 1 : UINT64_MAX);
    if (marker.marks.contains(value)) routine.unset[name] = marker.marks.at(value);
  }
  if (unset.contains(translation.carry())) start_as(translation.carry(), 0);
}

}  // namespace warplab::emulator
