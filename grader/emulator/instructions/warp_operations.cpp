// Shuffles, votes and reductions. None of them orders memory; only __syncwarp does, in barriers.cpp.
#include "grader/emulator/checks/findings.h"
#include "grader/emulator/instructions/families.h"
#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {
namespace {

std::uint32_t* narrow_operand(const Instruction& instruction, Warp& warp, std::size_t index) {
  return warp.values<std::uint32_t>(instruction.operands[index]);
}

// The lanes that have come with this one.
Lanes group_of(const Instruction& instruction, Warp& warp, unsigned lane) {
  return warp.partners & warp.values<Lanes>(instruction.operands.back())[lane];
}

template <class Test>
Lanes offers_where(const Warp& warp, Lanes lanes, Test test) {
  Lanes found = 0;
  for_lanes(lanes, [&](unsigned lane) { found |= test(warp.offered[lane]) ? 1U << lane : 0; });
  return found;
}

enum Shuffle : std::uint32_t { up, down, butterfly, indexed };

// Its operands are the result, whether the source lane was in range, the lane, the clamp, the value and the mask.
void shuffle(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const std::uint32_t mode = instruction.options[0];
  for_lanes(lanes, [&](unsigned own) {
    const int lane = static_cast<int>(own);
    const int argument = static_cast<int>(narrow_operand(instruction, warp, 2)[own] & 31);
    const int clamp = static_cast<int>(narrow_operand(instruction, warp, 3)[own] & 0x1f1f);
    const int segment = clamp >> 8;
    const int bound = (lane & segment) | (clamp & 31 & ~segment);
    const int wanted = mode == up          ? lane - argument
                       : mode == down      ? lane + argument
                       : mode == butterfly ? lane ^ argument
                                           : (lane & segment) | (argument & ~segment);
    const bool in_range = mode == up ? wanted >= bound : wanted <= bound;
    const int source = in_range ? wanted : lane;
    const bool present = (warp.partners >> source & 1) != 0;
    narrow_operand(instruction, warp, 0)[own] = present ? warp.offered[source] : UINT32_MAX;
    narrow_operand(instruction, warp, 1)[own] = in_range ? 1 : 0;
    if (present || !is_news(warp, Kind::uninitialized_read, code_of(warp).index_of(instruction))) return;
    report(instruction, warp, own,
           {.kind = Kind::uninitialized_read,
            .message = {"this shuffle reads from a lane that takes no part, which gives garbage"},
            .warning = 1},
           "read");
  });
}

enum Vote : std::uint32_t { all, any, uniform, ballot };

void vote(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const Lanes ayes = offers_where(warp, warp.partners, [](std::uint64_t offer) { return offer != 0; });
  for_lanes(lanes, [&](unsigned lane) {
    const Lanes group = group_of(instruction, warp, lane);
    const Lanes own = ayes & group;
    const std::array<std::uint32_t, 4> results{own == group, own != 0, own == group || own == 0, own};
    narrow_operand(instruction, warp, 0)[lane] = results[instruction.options[0]];
  });
}

void match(const Instruction& instruction, Warp& warp, Lanes lanes) {
  for_lanes(lanes, [&](unsigned lane) {
    const Lanes group = group_of(instruction, warp, lane);
    const Lanes equal = offers_where(warp, group, [&](std::uint64_t offer) { return offer == warp.offered[lane]; });
    narrow_operand(instruction, warp, 0)[lane] = instruction.options[0] == any || equal == group ? equal : 0;
    narrow_operand(instruction, warp, 1)[lane] = equal == group ? 1 : 0;
  });
}

// Its options are the operation, and the sign bit if the values have one.
void reduce(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const std::uint32_t sign = instruction.options[1];
  while (lanes != 0) {
    const Lanes group = group_of(instruction, warp, std::countr_zero(lanes));
    auto total = static_cast<std::uint32_t>(warp.offered[std::countr_zero(group)]);
    for_lanes(group & (group - 1), [&](unsigned lane) {
      const auto value = static_cast<std::uint32_t>(warp.offered[lane]);
      const std::array results{total + value,
                               std::min(total ^ sign, value ^ sign) ^ sign,
                               std::max(total ^ sign, value ^ sign) ^ sign,
                               total & value,
                               total | value,
                               total ^ value};
      total = results[instruction.options[0]];
    });
    for_lanes(lanes & group, [&](unsigned lane) { narrow_operand(instruction, warp, 0)[lane] = total; });
    lanes &= ~group;
  }
}

void elect(const Instruction& instruction, Warp& warp, Lanes lanes) {
  for_lanes(lanes, [&](unsigned lane) {
    const unsigned leader = std::countr_zero(group_of(instruction, warp, lane));
    narrow_operand(instruction, warp, 0)[lane] = leader;
    narrow_operand(instruction, warp, 1)[lane] = lane == leader ? 1 : 0;
  });
}

void active_mask(const Instruction& instruction, Warp& warp, Lanes lanes) {
  for_lanes(lanes, [&](unsigned lane) { narrow_operand(instruction, warp, 0)[lane] = lanes; });
}

// The d|p of an instruction, in which p may be left out.
std::vector<Register> result_and_predicate(Decoder& decoder) {
  const Operand& both = decoder.operand(0);
  if (both.is != Operand::Is::pair) return {decoder.write(both, types::b32), decoder.temporary(types::pred)};
  return {decoder.write(both.parts[0], types::b32), decoder.write(both.parts[1], types::pred)};
}

// The mask is the statement's last operand, and the offered value its second.
Instruction& emit_exchange(Decoder& decoder, Handler handler, std::optional<unsigned> mode,
                           const std::vector<Register>& results, std::vector<Register> sources,
                           std::optional<Type> offer) {
  if (!mode || !decoder.take("sync")) throw UnknownForm{};
  if (offer) sources.push_back(decoder.read(1, *offer));
  sources.push_back(decoder.read(decoder.operand_count() - 1, types::b32));
  Instruction& instruction = decoder.emit(handler, results, sources);
  instruction.flow = Flow::named_lanes;
  instruction.offset = !offer ? 0 : offer->wide() ? 8 : 4;
  instruction.options[0] = *mode;
  instruction.cost = 40;
  decoder.translation().last().role = Role::exchanges;
  return instruction;
}

void decode_shuffle(Decoder& decoder) {
  emit_exchange(decoder, shuffle, decoder.take_one_of({"up", "down", "bfly", "idx"}), result_and_predicate(decoder),
                {decoder.read(2, types::b32), decoder.read(3, types::b32)}, decoder.take_type());
}

void decode_vote(Decoder& decoder) {
  emit_exchange(decoder, vote, decoder.take_one_of({"all", "any", "uni", "ballot"}),
                {decoder.write(0, decoder.take_type())}, {}, types::pred);
}

void decode_match(Decoder& decoder) {
  emit_exchange(decoder, match, decoder.take_one_of({"all", "any"}), result_and_predicate(decoder), {},
                decoder.take_type());
}

void decode_reduction(Decoder& decoder) {
  const Type type = decoder.take_type();
  if (!type.integer()) throw UnknownForm{};
  emit_exchange(decoder, reduce, decoder.take_one_of({"add", "min", "max", "and", "or", "xor"}),
                {decoder.write(0, types::b32)}, {}, type)
      .options[1] = type == types::s32 ? 1U << 31 : 0;
}

void decode_election(Decoder& decoder) {
  emit_exchange(decoder, elect, 0, result_and_predicate(decoder), {}, std::nullopt);
}

void decode_active_mask(Decoder& decoder) { decoder.emit(active_mask, {decoder.write(0, decoder.take_type())}, {}); }

}  // namespace

void add_warp_operations(Families& families) {
  families["shfl"] = decode_shuffle;
  families["vote"] = decode_vote;
  families["match"] = decode_match;
  families["redux"] = decode_reduction;
  families["elect"] = decode_election;
  families["activemask"] = decode_active_mask;
}

}  // namespace warplab::emulator
