// __syncthreads, __syncwarp, and the barriers that some warps share.
#include "grader/emulator/checks/synchronisation.h"
#include "grader/emulator/instructions/families.h"
#include "grader/emulator/instructions/mbarriers.h"
#include "grader/emulator/scheduler/waiting.h"
#include "grader/emulator/translation/translation.h"

namespace warplab::emulator {
namespace {

void sync_warp(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const Lanes* const masks = warp.values<Lanes>(instruction.operands[0]);
  while (lanes != 0) {
    const Lanes mask = masks[std::countr_zero(lanes)];
    synchronise_lanes(warp, mask);
    lanes &= ~mask;
  }
}

void decode_barrier(Decoder& decoder) {
  if (decoder.take("warp")) {
    decoder.take("sync");
    Instruction& instruction = decoder.emit(sync_warp, {}, {decoder.read(0, types::b32)});
    instruction.flow = Flow::named_lanes;
    instruction.cost = 10;
    return;
  }
  decoder.take("cta");
  decoder.take("red");
  const std::optional<unsigned> kind = decoder.take_one_of({"sync", "arrive", "popc", "and", "or"});
  if (!kind) throw UnknownForm{};
  const bool aligned = decoder.take("aligned") || decoder.opcode() == "bar";
  const bool reduces = static_cast<BarrierForm::Is>(*kind) > BarrierForm::Is::arrive;
  const std::size_t first = reduces ? 1 : 0;
  const bool counted = decoder.operand_count() > (reduces ? 3 : 1);
  std::vector<Register> results;
  std::vector<Register> sources{decoder.read(first, types::u32),
                                counted ? decoder.read(first + 1, types::u32) : decoder.constant(0, types::u32)};
  if (reduces) {
    results.push_back(decoder.write(0, decoder.take_type()));
    sources.push_back(decoder.read(decoder.operand_count() - 1, types::pred));
  }
  Instruction& instruction = decoder.emit(nullptr, results, sources);
  instruction.flow = Flow::barrier;
  instruction.options = {*kind, aligned};
  instruction.cost = 16;
}

}  // namespace

void add_barriers(Families& families) {
  families["bar"] = families["barrier"] = decode_barrier;
  families["mbarrier"] = decode_mbarrier;
}

}  // namespace warplab::emulator
