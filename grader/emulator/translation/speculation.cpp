// A compiler may load what the source does not: the rest of a vector, or a variable before the condition that guards
// it. That does no harm, since the value is dropped. So such a load is checked for races only where its value is used.
#include <algorithm>
#include <set>

#include "grader/emulator/instructions/addressing.h"

namespace warplab::emulator {
namespace {

// Of a draft: its block, and its index there.
using Position = std::pair<std::size_t, std::size_t>;

// A read by the lanes that reach a draft, or by those of them in which a predicate has that value.
struct LateRead {
  Position before;
  std::optional<std::pair<Register, bool>> only_if{};
};

bool is_plain_load(const Draft& draft) {
  const Transfer transfer = transfer_of(draft.instruction);
  return draft.role == Role::loads && transfer.use == Use::read && transfer.space <= Space::local;
}

class Speculation {
 public:
  Speculation(Translation& translation, std::vector<BasicBlock>& blocks) : translation_(translation), blocks_(blocks) {
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      for (std::size_t index = 0; index < blocks[block].drafts.size(); ++index) {
        const Draft& draft = at({block, index});
        const std::vector<Register>& operands = draft.instruction.operands;
        for (std::size_t operand = 0; operand < operands.size(); ++operand)
          (operand < draft.results ? writers_ : readers_)[operands[operand]].emplace_back(block, index);
        if (draft.instruction.guarded) readers_[draft.instruction.guard].emplace_back(block, index);
        if (draft.origin.statement != nullptr && draft.origin.statement->opcode == "ld" && is_plain_load(draft))
          loads_.emplace_back(block, index);
      }
    }
  }

  void move_checks() {
    std::multimap<Position, Draft, std::greater<>> added;
    for (const Position& position : loads_) {
      Draft& load = at(position);
      const auto results = load.instruction.operands.begin();
      const auto is_copied = [&](Register value) { return is_only_copied(value, longest_chain); };
      if (std::all_of(results, results + load.results, is_copied)) mark_as_copy(load.instruction);
      for (std::size_t element = 0; element < load.results; ++element) {
        const std::optional<std::vector<LateRead>> reads = late_reads(position, load.instruction.operands[element]);
        if (!reads) continue;
        for (const LateRead& read : *reads) {
          Draft check{check_of_element(load.instruction, element), 0, Role::loads, load.origin};
          check.instruction.guarded = read.only_if.has_value();
          if (read.only_if) std::tie(check.instruction.guard, check.instruction.guard_negated) = *read.only_if;
          added.emplace(read.before, check);
        }
        leave_element_unchecked(load.instruction, element);
      }
    }
    for (const auto& [position, check] : added) {
      std::vector<Draft>& drafts = blocks_[position.first].drafts;
      drafts.insert(drafts.begin() + position.second, check);
    }
  }

 private:
  static constexpr int longest_chain = 4;  // of what is computed ahead of a condition

  Draft& at(const Position& position) const { return blocks_[position.first].drafts[position.second]; }

  // Unoptimised code copies a structure from one variable or parameter to another, with its padding and all else that
  // was never set. It does so through generic addresses.
  bool is_only_copied(Register value, int depth) {
    const std::vector<Position>& readers = readers_[value];
    return std::all_of(readers.begin(), readers.end(), [&](const Position& reader) {
      const Draft& draft = at(reader);
      const std::vector<Register>& operands = draft.instruction.operands;
      if (draft.role == Role::moves)
        return depth > 0 && draft.results == 1 && operands[0] != value && is_only_copied(operands[0], depth - 1);
      const bool may_stash = draft.role == Role::stashes ||
                             (draft.role == Role::stores && transfer_of(draft.instruction).space == Space::generic);
      return may_stash && operands.back() != value;
    });
  }

  // Nothing if the value surely counts as read where it is loaded.
  std::optional<std::vector<LateRead>> late_reads(const Position& load, Register value) {
    std::vector<LateRead> reads;
    if (readers_[value].empty()) return reads;
    // Only of a variable's own address, or one in its frame, does a compiler know that it may be read.
    const Instruction& instruction = at(load).instruction;
    const Register address = instruction.operands.back();
    const bool fixed = translation_.values()[address].fixed;
    const bool in_frame = transfer_of(instruction).space == Space::local && writers_[address].size() == 1;
    if ((!fixed && !in_frame) || instruction.guarded || writers_[value].size() != 1) return std::nullopt;
    for (const Position& reader : readers_[value]) {
      if (reader.first == load.first ? reader < load : !fixed) return std::nullopt;
      if (reader.first != load.first) reads.push_back({reader});
      if (reader.first == load.first && !ends_in_selections(reader, value, longest_chain, reads)) return std::nullopt;
    }
    const std::map<std::size_t, std::size_t> synchronised = after_synchronising(load);
    const auto is_too_late = [&](const LateRead& read) {
      const auto found = synchronised.find(read.before.first);
      return found != synchronised.end() && found->second <= read.before.second;
    };
    return std::any_of(reads.begin(), reads.end(), is_too_late) ? std::nullopt : std::optional(reads);
  }

  bool ends_in_selections(const Position& reader, Register value, int depth, std::vector<LateRead>& reads) {
    const Draft& draft = at(reader);
    const std::vector<Register>& operands = draft.instruction.operands;
    if (draft.role == Role::selects && operands.size() == 4 && operands[3] != value) {
      for (const std::size_t side : {1, 2}) {
        if (operands[side] == value) reads.push_back({reader, {{operands[3], side == 2}}});
      }
      return true;
    }
    if (depth == 0 || draft.role > Role::selects || draft.results != 1 || draft.instruction.flow != Flow::next)
      return false;
    const std::vector<Position>& next = readers_[operands[0]];
    return std::all_of(next.begin(), next.end(), [&](const Position& each) {
      return each.first == reader.first && each > reader && ends_in_selections(each, operands[0], depth - 1, reads);
    });
  }

  static bool synchronises(const Draft& draft) {
    constexpr std::array opcodes{"bar", "barrier", "mbarrier", "fence", "membar", "atom", "red", "call", "cp"};
    const Statement* const statement = draft.origin.statement;
    const bool is_strong = draft.role == Role::stores && transfer_of(draft.instruction).use != Use::write;
    return is_strong || (statement != nullptr && std::count(opcodes.begin(), opcodes.end(), statement->opcode) != 0);
  }

  // For each block, from where on a thread may have passed a barrier or its kin since the load. No load is moved up
  // across those.
  std::map<std::size_t, std::size_t> after_synchronising(const Position& load) const {
    std::map<std::size_t, std::size_t> found;
    std::set<std::pair<std::size_t, bool>> seen;
    std::vector<std::pair<Position, bool>> pending{{{load.first, load.second + 1}, false}};
    while (!pending.empty()) {
      auto [position, synchronised] = pending.back();
      pending.pop_back();
      for (; position != load && position.second < blocks_[position.first].drafts.size(); ++position.second) {
        if (synchronised && (position.first != load.first || position > load)) {
          std::size_t& first = found.insert(position).first->second;
          first = std::min(first, position.second);
        }
        synchronised = synchronised || synchronises(at(position));
      }
      if (position == load) continue;
      for (const std::size_t next : successors(translation_.code(), blocks_[position.first])) {
        if (seen.emplace(next, synchronised).second) pending.push_back({{next, 0}, synchronised});
      }
    }
    return found;
  }

  Translation& translation_;
  std::vector<BasicBlock>& blocks_;
  std::map<Register, std::vector<Position>> readers_;
  std::map<Register, std::vector<Position>> writers_;
  std::vector<Position> loads_;
};

}  // namespace

void check_speculative_loads_late(Translation& translation, std::vector<BasicBlock>& blocks) {
  Speculation(translation, blocks).move_checks();
}

}  // namespace warplab::emulator
