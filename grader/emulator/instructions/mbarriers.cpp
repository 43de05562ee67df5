#include "grader/emulator/instructions/mbarriers.h"

#include "grader/emulator/checks/races.h"
#include "grader/emulator/instructions/addressing.h"

namespace warplab::emulator {
namespace {

constexpr unsigned polls_for_a_failed_wait = 1024;  // it gives way at once

std::uint32_t mbarrier_offset(const Instruction& instruction, Warp& warp, unsigned lane) {
  Attempt attempt = attempt_of(instruction, warp);
  attempt.needs_value = false;
  Reached reached;
  locate(attempt, 1U << lane, reached);
  warp.block->grid.rewriting = 0;
  if (reached.space != Space::shared)
    fail(instruction, warp, lane, Kind::undefined_behavior, "an mbarrier must lie in shared memory");
  return reached.offsets[lane];
}

std::uint32_t count_in(const Instruction& instruction, Warp& warp, std::size_t operand, unsigned lane) {
  return warp.values<std::uint32_t>(instruction.operands[operand])[lane];
}

void initialise(const Instruction& instruction, Warp& warp, Lanes lanes) {
  for_lanes(lanes, [&](unsigned lane) {
    const std::uint32_t count = count_in(instruction, warp, 0, lane);
    warp.block->mbarriers[mbarrier_offset(instruction, warp, lane)] = {count, count};
  });
}

// Its operands are the state, which is the phase, and then the arrivals and the bytes to expect.
void arrive_at(const Instruction& instruction, Warp& warp, Lanes lanes) {
  Grid& grid = warp.block->grid;
  const Knowledge done = release(warp, lanes);
  for_lanes(lanes, [&](unsigned lane) {
    Mbarrier& barrier = mbarrier_of(instruction, warp, lane);
    const std::uint32_t arrivals = count_in(instruction, warp, 1, lane);
    const std::int64_t bytes = count_in(instruction, warp, 2, lane);
    warp.values<std::uint64_t>(instruction.operands[0])[lane] = std::uint64_t(barrier.pending) << 32 | barrier.phase;
    barrier.arrived = grid.ordering.join(barrier.arrived, done);
    barrier.pending -= arrivals;
    barrier.pending_bytes += instruction.options[3] != 0 ? -bytes : bytes;
    if (instruction.options[2] != 0) barrier.expected -= arrivals;
    if (barrier.pending < 0)
      fail(instruction, warp, lane, Kind::undefined_behavior, "more threads arrive at this mbarrier than it expects");
    advance(grid, barrier);
  });
}

// Its operands are the result, and the state or the parity.
void test_phase(const Instruction& instruction, Warp& warp, Lanes lanes) {
  Grid& grid = warp.block->grid;
  Mbarrier* last = nullptr;
  std::uint64_t last_address = 0;
  for_lanes(lanes, [&](unsigned lane) {
    const Register base = instruction.operands.back();
    const std::uint64_t address = transfer_of(instruction).narrow ? warp.values<std::uint32_t>(base)[lane]
                                                                  : warp.values<std::uint64_t>(base)[lane];
    if (last == nullptr || address != last_address) last = &mbarrier_of(instruction, warp, lane);
    last_address = address;
    Mbarrier& barrier = *last;
    const bool complete = ((count_in(instruction, warp, 1, lane) ^ barrier.phase) & 1) != 0;
    warp.values<std::uint32_t>(instruction.operands[0])[lane] = complete ? 1 : 0;
    if (!complete) {
      warp.polls += polls_for_a_failed_wait;
      return;
    }
    // The first thread to see that the copies have arrived stands in as their writer.
    for (const PendingRead& copy : barrier.arrived_copies) land_copy(warp, copy, copy.lanes, lane);
    if (!std::exchange(barrier.arrived_copies, {}).empty())
      barrier.completed = grid.ordering.join(barrier.completed, release(warp, 1U << lane));
    acquire(warp, barrier.completed);
  });
}

void pending_count(const Instruction& instruction, Warp& warp, Lanes lanes) {
  for_lanes(lanes, [&](unsigned lane) {
    warp.values<std::uint32_t>(instruction.operands[0])[lane] =
        warp.values<std::uint64_t>(instruction.operands[1])[lane] >> 32;
  });
}

}  // namespace

Mbarrier& mbarrier_of(const Instruction& instruction, Warp& warp, unsigned lane) {
  const auto found = warp.block->mbarriers.find(mbarrier_offset(instruction, warp, lane));
  if (found == warp.block->mbarriers.end()) {
    fail(instruction, warp, lane, Kind::undefined_behavior, "this mbarrier has not been initialised",
         "let one thread initialise it, and put a __syncthreads() after that.");
  }
  return found->second;
}

void advance(Grid& grid, Mbarrier& barrier) {
  ++grid.changes;
  if (barrier.pending != 0 || barrier.pending_bytes != 0) return;
  ++barrier.phase;
  barrier.pending = barrier.expected;
  barrier.completed = barrier.arrived;
  barrier.arrived_copies.insert(barrier.arrived_copies.end(), barrier.copies.begin(), barrier.copies.end());
  barrier.copies.clear();
}

void decode_mbarrier(Decoder& decoder) {
  decoder.take_type();
  Transfer transfer{decoder.take_space(), Use::strong_read, 8};
  take_semantics(decoder, transfer);
  const auto number = [&](std::uint64_t value) { return decoder.constant(value, types::u32); };
  if (decoder.take("inval")) return;
  if (decoder.take("pending_count")) {
    decoder.emit(pending_count, {decoder.write(0, types::b32)}, {decoder.read(1, types::b64)});
  } else if (decoder.take("init")) {
    transfer.use = Use::write;
    emit_transfer(decoder, initialise, transfer, decoder.operand(0), {}, {decoder.read(1, types::u32)});
  } else if (decoder.take_one_of({"test_wait", "try_wait"})) {
    decoder.take("parity");
    emit_transfer(decoder, test_phase, transfer, decoder.operand(1), {decoder.write(0, types::pred)},
                  {decoder.read(2, types::u32)});
  } else if (const std::optional<unsigned> drops = decoder.take_one_of({"arrive", "arrive_drop"})) {
    decoder.take("noComplete");
    const bool expects = decoder.take("expect_tx");
    const Register count = decoder.operand_count() > 2 ? decoder.read(2, types::u32) : number(1);
    emit_transfer(decoder, arrive_at, transfer, decoder.operand(1), {decoder.write(0, types::b64)},
                  {expects ? number(1) : count, expects ? count : number(0)})
        .options[2] = *drops;
  } else if (const std::optional<unsigned> completes = decoder.take_one_of({"expect_tx", "complete_tx"})) {
    emit_transfer(decoder, arrive_at, transfer, decoder.operand(0), {decoder.temporary(types::b64)},
                  {number(0), decoder.read(1, types::u32)})
        .options[3] = *completes;
  } else {
    throw UnknownForm{};
  }
}

}  // namespace warplab::emulator
