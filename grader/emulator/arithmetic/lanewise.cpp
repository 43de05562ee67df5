#include "grader/emulator/arithmetic/lanewise.h"

#include <algorithm>

namespace warplab::emulator::arithmetic {

[[gnu::noinline]] void call_for_lanes(const Instruction& instruction, Warp& warp, Lanes lanes, LaneFunction function) {
  const auto form = std::bit_cast<Form>(instruction.options);
  std::array<PerLane<U64>, 4> columns{};
  for (std::size_t index = 1; index < instruction.operands.size(); ++index) {
    const Register source = instruction.operands[index];
    if ((form.wide >> index & 1) != 0) {
      std::copy_n(warp.values<U64>(source), warp_lanes, columns[index - 1].begin());
    } else {
      std::copy_n(warp.values<U32>(source), warp_lanes, columns[index - 1].begin());
    }
  }
  const Register result = instruction.operands[0];
  for_lanes(lanes, [&](unsigned lane) {
    const Sources in{columns[0][lane], columns[1][lane], columns[2][lane], columns[3][lane]};
    U64 bits = function(form, in);
    if (form.type.count == 2) bits = (bits & 0xffff) | function(form, {in.a >> 16, in.b >> 16, in.c >> 16, 0}) << 16;
    if ((form.wide & 1) != 0) {
      warp.values<U64>(result)[lane] = bits;
    } else {
      warp.values<U32>(result)[lane] = bits;
    }
  });
}

Register emit(Decoder& decoder, const Step& step, Register result, const std::vector<Register>& sources) {
  Instruction& instruction = decoder.emit(step.handler, {result}, sources);
  instruction.options = step.options;
  instruction.cost = step.cost;
  return result;
}

Register emit_move(Decoder& decoder, const Step& step, Register result, const std::vector<Register>& sources) {
  Instruction& instruction = decoder.emit_move(step.handler, {result}, sources);
  instruction.options = step.options;
  instruction.cost = step.cost;
  return result;
}

Register emit(Decoder& decoder, const Step& step, Type type, const std::vector<Register>& sources) {
  return emit(decoder, step, decoder.temporary(type), sources);
}

std::vector<Register> read_sources(Decoder& decoder, Type type, std::size_t count) {
  require(decoder.operand_count() > count);
  std::vector<Register> sources(count);
  for (std::size_t index = 0; index < count; ++index) sources[index] = decoder.read(index + 1, type);
  return sources;
}

}  // namespace warplab::emulator::arithmetic
