#include "grader/emulator/checks/merged_accesses.h"

#include <set>
#include <utility>

namespace warplab::emulator {
namespace {

constexpr int merged_word_bytes = 4;
constexpr int own_word = 3;  // its bit in Neighbours

// A plain load or store of one or two whole words of shared memory.
struct MergeableAccess {
  std::string base;  // the register or variable in its address
  std::int64_t offset;
  int words;
};

std::optional<MergeableAccess> mergeable_access(const Statement& statement) {
  const bool loads = statement.opcode == "ld";
  const bool pair = statement.has_modifier("v2");
  if ((!loads && statement.opcode != "st") || statement.guard || statement.operands.size() != 2 ||
      !statement.has_modifier("shared") || statement.modifiers.size() != (pair ? 3 : 2))
    return std::nullopt;
  const std::optional<Type> type = type_named(statement.modifiers.back());
  const Operand& address = statement.operands[loads ? 1 : 0];
  if (!type || type->bytes() < merged_word_bytes || address.parts.size() != 1) return std::nullopt;
  return MergeableAccess{address.parts[0].name, static_cast<std::int64_t>(address.value + address.parts[0].value),
                         static_cast<int>(type->bytes()) / merged_word_bytes * (pair ? 2 : 1)};
}

// Loads, or else stores, between which nothing lies that they could not be moved across.
class AccessRun {
 public:
  explicit AccessRun(std::vector<Neighbours>& neighbours) : neighbours_(neighbours) {}

  void add(std::uint32_t instruction, const MergeableAccess& access) {
    members_.emplace_back(instruction, access);
    for (std::int64_t word = 0; word < access.words; ++word)
      words_.emplace(access.base, access.offset + word * merged_word_bytes);
  }

  void end() {
    for (const auto& [instruction, access] : members_) {
      for (std::int64_t bit = 0; bit <= 2L * own_word; ++bit)
        neighbours_[instruction][bit] =
            words_.contains({access.base, access.offset + (bit - own_word) * merged_word_bytes});
    }
    members_.clear();
    words_.clear();
  }

 private:
  std::vector<Neighbours>& neighbours_;
  std::vector<std::pair<std::uint32_t, MergeableAccess>> members_;
  std::set<std::pair<std::string, std::int64_t>> words_;
};

}  // namespace

std::vector<Neighbours> find_neighbours(const Code& code) {
  std::set<std::uint32_t> targets;
  for (const Instruction& instruction : code.instructions) {
    if (instruction.flow == Flow::branch) targets.insert(instruction.target);
  }
  std::vector<Neighbours> neighbours(code.instructions.size());
  AccessRun run(neighbours);
  bool stores = false;
  for (std::uint32_t index = 0; index < code.instructions.size(); ++index) {
    if (targets.contains(index) || code.instructions[index].flow != Flow::next) run.end();
    const Statement* const statement = code.origins[index].statement;
    if (statement == nullptr || !statement->has_modifier("shared") || statement->opcode == "cvta") continue;
    const bool writes_shared = statement->opcode != "ld";
    if (std::exchange(stores, writes_shared) != writes_shared) run.end();
    if (const std::optional<MergeableAccess> access = mergeable_access(*statement)) run.add(index, *access);
  }
  run.end();
  return neighbours;
}

void Alignment::see(const MemoryRequest& request) {
  const std::uint32_t first = first_.value_or(request.offsets[std::countr_zero(request.lanes)]);
  first_ = first;
  for_lanes(request.lanes, [&](unsigned lane) { differing_bits_ |= request.offsets[lane] ^ first; });
}

std::optional<unsigned> Alignment::within(unsigned bytes) const {
  return first_ && differing_bits_ % bytes == 0 ? std::optional(*first_ % bytes) : std::nullopt;
}

std::optional<unsigned> merged_bytes(unsigned bytes, Neighbours neighbours, const Alignment& alignment) {
  for (const unsigned merged : {16U, 8U}) {
    const std::optional<unsigned> within = alignment.within(merged);
    if (merged <= bytes || !within) continue;
    const unsigned wanted = (1U << merged / merged_word_bytes) - 1;
    if ((neighbours.to_ulong() >> (own_word - *within / merged_word_bytes) & wanted) == wanted)
      return *within == 0 ? std::optional(merged) : std::nullopt;
  }
  return bytes;
}

}  // namespace warplab::emulator
