// mov, and the conversions between the spaces' addresses.
#include "grader/emulator/instructions/moves.h"

#include "grader/emulator/instructions/families.h"
#include "grader/emulator/scheduler/grid.h"
#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {
namespace {

template <class To, class From = To>
void move(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const From* const from = warp.values<From>(instruction.operands[1]);
  PerLane<To> values;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) values[lane] = static_cast<To>(from[lane]);
  set_lanes(warp.values<To>(instruction.operands[0]), values, lanes);
}

// Its first option is the bits of a part.
template <class Whole>
void pack(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const unsigned bits = instruction.options[0];
  PerLane<Whole> whole{};
  for (std::size_t index = 1; index < instruction.operands.size(); ++index) {
    const std::uint32_t* const part = warp.values<std::uint32_t>(instruction.operands[index]);
    for (unsigned lane = 0; lane < warp_lanes; ++lane)
      whole[lane] |= Whole{part[lane] & UINT32_MAX >> (32 - bits)} << (index - 1) * bits;
  }
  set_lanes(warp.values<Whole>(instruction.operands[0]), whole, lanes);
}

template <class Whole>
void unpack(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const unsigned bits = instruction.options[0];
  PerLane<Whole> whole;
  std::copy_n(warp.values<Whole>(instruction.operands.back()), warp_lanes, whole.begin());
  for (std::size_t index = 0; index + 1 < instruction.operands.size(); ++index) {
    PerLane<std::uint32_t> part;
    for (unsigned lane = 0; lane < warp_lanes; ++lane)
      part[lane] = whole[lane] >> index * bits & UINT32_MAX >> (32 - bits);
    set_lanes(warp.values<std::uint32_t>(instruction.operands[index]), part, lanes);
  }
}

void emit_copy(Decoder& decoder, Register to, Register from, Type type) {
  decoder.emit_move(type.wide() ? vectorised<move<std::uint64_t>>() : vectorised<move<std::uint32_t>>(), {to}, {from});
}

void decode_move(Decoder& decoder) {
  const Type type = decoder.take_type();
  const Operand& to = decoder.operand(0);
  const Operand& from = decoder.operand(1);
  const std::size_t parts = std::max(to.parts.size(), from.parts.size());
  if (parts <= 1) return emit_copy(decoder, decoder.write_all(to, type)[0], decoder.read_all(from, type)[0], type);
  if ((parts != 2 && parts != 4) || type.bits < 8 * parts) throw UnknownForm{};
  const Type part{Type::Is::bits, static_cast<std::uint8_t>(type.bits / parts)};
  Instruction& instruction = to.parts.empty()
                                 ? decoder.emit_move(type.wide() ? pack<std::uint64_t> : pack<std::uint32_t>,
                                                     {decoder.write(to, type)}, decoder.read_all(from, part))
                                 : decoder.emit_move(type.wide() ? unpack<std::uint64_t> : unpack<std::uint32_t>,
                                                     decoder.write_all(to, part), {decoder.read(from, type)});
  instruction.options[0] = part.bits;
}

// Global and constant addresses are generic ones as they are, and so are those of a kernel's parameters.
std::uint64_t window_of(Space space) {
  return space == Space::shared ? shared_window : space == Space::local ? local_window : 0;
}

void decode_address_conversion(Decoder& decoder) {
  const Type type = decoder.take_type();
  const bool from_generic = decoder.take("to");
  const std::uint64_t window = window_of(decoder.take_space());
  if (!type.wide()) throw UnknownForm{};
  if (window == 0) return emit_copy(decoder, decoder.write(0, type), decoder.read(1, type), type);
  decoder.emit_move(add_wide, {decoder.write(0, type)}, {decoder.read(1, type)}).offset =
      static_cast<std::int64_t>(from_generic ? -window : window);
}

void test_space(const Instruction& instruction, Warp& warp, Lanes lanes) {
  for_lanes(lanes, [&](unsigned lane) {
    const std::uint64_t address = warp.values<std::uint64_t>(instruction.operands[1])[lane];
    const Machine& machine = warp.block->grid.machine;
    Space space = address >> 32 == shared_window >> 32  ? Space::shared
                  : address >> 32 == local_window >> 32 ? Space::local
                                                        : Space::global;
    const Region* const region = space == Space::global ? machine.memory.find(address) : nullptr;
    if (region != nullptr && region->is == Region::Is::constant)
      space = region == machine.arguments ? Space::parameter : Space::constant;
    warp.values<std::uint32_t>(instruction.operands[0])[lane] =
        space == static_cast<Space>(instruction.options[0]) ? 1 : 0;
  });
}

void decode_space_test(Decoder& decoder) {
  const Space space = decoder.take_space();
  decoder.emit(test_space, {decoder.write(0, types::pred)}, {decoder.read(1, types::b64)}).options[0] =
      static_cast<std::uint32_t>(space);
}

}  // namespace

void copy_narrow(const Instruction& instruction, Warp& warp, Lanes lanes) {
  move<std::uint32_t>(instruction, warp, lanes);
}

void copy_wide(const Instruction& instruction, Warp& warp, Lanes lanes) {
  move<std::uint64_t>(instruction, warp, lanes);
}

void cut_to_narrow(const Instruction& instruction, Warp& warp, Lanes lanes) {
  move<std::uint32_t, std::uint64_t>(instruction, warp, lanes);
}

void extend_with_zeros(const Instruction& instruction, Warp& warp, Lanes lanes) {
  move<std::uint64_t, std::uint32_t>(instruction, warp, lanes);
}

void extend_with_sign(const Instruction& instruction, Warp& warp, Lanes lanes) {
  move<std::int64_t, std::int32_t>(instruction, warp, lanes);
}

void add_wide(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const auto* const from = warp.values<std::uint64_t>(instruction.operands[1]);
  PerLane<std::uint64_t> sums;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) sums[lane] = from[lane] + instruction.offset;
  set_lanes(warp.values<std::uint64_t>(instruction.operands[0]), sums, lanes);
}

void add_moves(Families& families) {
  families["mov"] = decode_move;
  families["cvta"] = decode_address_conversion;
  families["isspacep"] = decode_space_test;
}

}  // namespace warplab::emulator
