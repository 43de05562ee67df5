#include <cstring>

#include "grader/emulator/checks/races.h"
#include "grader/emulator/instructions/addressing.h"
#include "grader/emulator/instructions/families.h"

namespace warplab::emulator {
namespace {

// What a register holds an element as.
template <class Element>
using Held = std::conditional_t<sizeof(Element) == 8, std::uint64_t, std::uint32_t>;

template <class Element>
void gather(const Instruction& instruction, Warp& warp, const Reached& reached) {
  for (std::size_t index = 0; index + 1 < instruction.operands.size(); ++index) {
    const std::byte* const base = reached.base + index * sizeof(Element);
    Held<Element>* const values = warp.values<Held<Element>>(instruction.operands[index]);
    const auto load_lane = [&](unsigned lane) {
      values[lane] = *reinterpret_cast<const Element*>(base + reached.offsets[lane]);
    };
    if (reached.lanes != all_lanes) {
      for_lanes(reached.lanes, load_lane);
      continue;
    }
#pragma GCC unroll 32
    for (unsigned lane = 0; lane < warp_lanes; ++lane) load_lane(lane);
  }
}

void check_bytes(const Instruction& instruction, Warp& warp, Lanes lanes, unsigned first, unsigned bytes) {
  Attempt attempt = attempt_of(instruction, warp);
  attempt.offset += first;
  attempt.bytes = bytes;
  attempt.counted = false;
  for (Reached reached; lanes != 0; lanes &= ~reached.lanes) locate(attempt, lanes, reached);
}

// Its last two options are the element's first byte and its size.
void check_element(const Instruction& instruction, Warp& warp, Lanes lanes) {
  check_bytes(instruction, warp, lanes, instruction.options[2], instruction.options[3]);
}

// Its third option has a bit for each element that it leaves unchecked, and its fourth says whether it only copies.
template <class Element>
void load(const Instruction& instruction, Warp& warp, Lanes lanes) {
  Attempt attempt = attempt_of(instruction, warp);
  attempt.checked = instruction.options[2] == 0;
  attempt.only_copies = instruction.options[3] != 0;
  for (unsigned first = 0; !attempt.checked && first < attempt.bytes; first += sizeof(Element)) {
    if ((instruction.options[2] >> first / sizeof(Element) & 1) == 0)
      check_bytes(instruction, warp, lanes, first, sizeof(Element));
  }
  for (Reached reached; lanes != 0; lanes &= ~reached.lanes) {
    locate(attempt, lanes, reached);
    gather<Element>(instruction, warp, reached);
    if (attempt.use != Use::strong_read) continue;
    ++warp.polls;
    for_lanes(reached.lanes, [&](unsigned lane) { take_over(warp, reached.base + reached.offsets[lane]); });
  }
}

// All lanes read the same bytes, which need no check.
template <class Element>
void load_parameter(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const auto* element = reinterpret_cast<const Element*>(warp.block->grid.machine.arguments->data + instruction.offset);
  for (const Register result : instruction.operands) {
    PerLane<Held<Element>> values;
    values.fill(*element++);
    set_lanes(warp.values<Held<Element>>(result), values, lanes);
  }
}

template <class Element>
void scatter(const Instruction& instruction, Warp& warp, const Reached& reached, Lanes lanes) {
  for (std::size_t index = 0; index + 1 < instruction.operands.size(); ++index) {
    std::byte* const base = reached.base + index * sizeof(Element);
    const Held<Element>* const values = warp.values<Held<Element>>(instruction.operands[index]);
    for_lanes(lanes, [&](unsigned lane) { *reinterpret_cast<Element*>(base + reached.offsets[lane]) = values[lane]; });
  }
}

template <class Element>
void store(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const Attempt attempt = attempt_of(instruction, warp);
  Grid& grid = warp.block->grid;
  ++grid.changes;
  if (transfer_of(instruction).releases) fence(warp, lanes, transfer_of(instruction).scope);
  for (Reached reached; lanes != 0; lanes &= ~reached.lanes) {
    locate(attempt, lanes, reached);
    const Lanes rewriting = std::exchange(grid.rewriting, 0);
    scatter<Element>(instruction, warp, reached, reached.lanes & ~rewriting);
    for_lanes(rewriting, [&](unsigned lane) {
      std::array<std::byte, 32> before{};
      std::memcpy(before.data(), reached.base + reached.offsets[lane], attempt.bytes);
      scatter<Element>(instruction, warp, reached, 1U << lane);
      settle_rewrite(attempt, reached, lane,
                     std::memcmp(before.data(), reached.base + reached.offsets[lane], attempt.bytes) == 0);
    });
    if (attempt.use == Use::write) continue;
    for_lanes(reached.lanes, [&](unsigned lane) { hand_on(warp, reached.base + reached.offsets[lane], false); });
  }
}

struct Handlers {
  Handler load;
  Handler load_parameter;
  Handler store;
};

template <class Element>
constexpr Handlers handlers{load<Element>, load_parameter<Element>, store<std::make_unsigned_t<Element>>};

Handlers handlers_for(Type type) {
  const bool is_signed = type.is == Type::Is::signed_integer;
  if (type.bytes() == 1) return is_signed ? handlers<std::int8_t> : handlers<std::uint8_t>;
  if (type.bytes() == 2) return is_signed ? handlers<std::int16_t> : handlers<std::uint16_t>;
  return type.wide() ? handlers<std::uint64_t> : handlers<std::uint32_t>;
}

std::uint8_t take_bytes(Decoder& decoder, Type type, std::size_t registers) {
  const std::optional<unsigned> vector = decoder.take_one_of({"v2", "v4", "v8"});
  if (registers != (vector ? 2U << *vector : 1U) || registers * type.bytes() > 32) throw UnknownForm{};
  return registers * type.bytes();
}

void decode_load(Decoder& decoder) {
  const Type type = decoder.take_type();
  const std::vector<Register> results = decoder.write_all(decoder.operand(0), type);
  Transfer transfer{decoder.take_space(), Use::read, take_bytes(decoder, type, results.size())};
  if (take_semantics(decoder, transfer) || decoder.take_one_of({"volatile", "cv"})) transfer.use = Use::strong_read;
  while (decoder.take_one_of({"weak", "nc", "ca", "cg", "cs", "lu"})) {
  }
  const Operand& address = decoder.operand(1);
  const auto parameter =
      address.parts.size() == 1 ? decoder.translation().kernel_parameter(address.parts[0].name) : std::nullopt;
  if (parameter && address.value < parameter->bytes) {
    decoder.emit(handlers_for(type).load_parameter, results, {}).offset =
        static_cast<std::int64_t>(parameter->offset + address.value);
  } else {
    emit_transfer(decoder, handlers_for(type).load, transfer, address, results, {});
  }
}

void decode_store(Decoder& decoder) {
  const Type type = decoder.take_type();
  const std::vector<Register> sources = decoder.read_all(decoder.operand(1), type);
  Transfer transfer{decoder.take_space(), Use::write, take_bytes(decoder, type, sources.size())};
  if (take_semantics(decoder, transfer)) transfer.use = Use::atomic;
  if (decoder.take("volatile")) transfer.use = Use::volatile_write;
  decoder.take_one_of({"weak", "wb", "cg", "cs", "wt"});
  emit_transfer(decoder, handlers_for(type).store, transfer, decoder.operand(0), {}, sources);
}

// These only advise the caches.
void decode_hint(Decoder& decoder) {
  while (!decoder.modifiers_left().empty()) decoder.take(decoder.modifiers_left()[0]);
  if (decoder.opcode() == "createpolicy")
    decoder.emit_move(copy_wide, {decoder.write(0, types::b64)}, {decoder.constant(0, types::b64)});
}

}  // namespace

Instruction check_of_element(const Instruction& load, std::size_t element) {
  Instruction check = load;
  check.run = check_element;
  check.operands = {load.operands.back()};
  check.options[3] = transfer_of(load).bytes / (load.operands.size() - 1);
  check.options[2] = element * check.options[3];
  return check;
}

void leave_element_unchecked(Instruction& load, std::size_t element) { load.options[2] |= 1U << element; }

void mark_as_copy(Instruction& load) { load.options[3] = 1; }

void add_loads_and_stores(Families& families) {
  families["ld"] = families["ldu"] = decode_load;
  families["st"] = decode_store;
  for (const char* const opcode :
       {"prefetch", "prefetchu", "applypriority", "discard", "createpolicy", "pmevent", "setmaxnreg", "griddepcontrol"})
    families[opcode] = decode_hint;
}

}  // namespace warplab::emulator
