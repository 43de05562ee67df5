// cp.async and cp.async.bulk. The bytes move at once, but count as being under way until a thread has waited for them.
#include <cstring>

#include "grader/emulator/checks/races.h"
#include "grader/emulator/instructions/addressing.h"
#include "grader/emulator/instructions/families.h"
#include "grader/emulator/instructions/mbarriers.h"

namespace warplab::emulator {
namespace {

constexpr unsigned bulk_unit = 16;

Addresses addresses_in(Warp& warp, Register base) {
  Addresses addresses;
  std::copy_n(warp.values<std::uint64_t>(base), warp_lanes, addresses.begin());
  return addresses;
}

// Its operands are the target, the bytes to read (zeros fill the rest), whether to read none, and the source.
void start_copy(const Instruction& instruction, Warp& warp, Lanes lanes) {
  const unsigned bytes = instruction.options[0];
  const Lanes reading = lanes & ~lanes_where(warp.values<std::uint32_t>(instruction.operands[2]));
  const std::uint32_t* const sizes = warp.values<std::uint32_t>(instruction.operands[1]);
  Addresses sources = addresses_in(warp, instruction.operands[3]);
  Lanes whole = 0;
  for_lanes(reading, [&](unsigned lane) { whole |= sizes[lane] >= bytes ? 1U << lane : 0; });
  const Places from = reach(instruction, warp, whole, Space::global, sources, bytes, Use::read);
  const Places to = reach(instruction, warp, lanes, Space::shared, addresses_in(warp, instruction.operands[0]), bytes,
                          Use::async_write);
  for_lanes(whole, [&](unsigned lane) { std::memcpy(to[lane], from[lane], bytes); });
  for_lanes(lanes & ~whole, [&](unsigned lane) {
    std::memset(to[lane], 0, bytes);
    for (unsigned byte = 0; (reading >> lane & 1) != 0 && byte < sizes[lane]; ++byte, ++sources[lane])
      to[lane][byte] = *reach(instruction, warp, 1U << lane, Space::global, sources, 1, Use::read)[lane];
  });
  AsyncWork& async = warp.block->async[warp.number];
  for (const PendingRead& copy : warp.block->started) async.copies.push_back({copy, async.committed});
  warp.block->started.clear();
}

void commit_copies(const Instruction& /*instruction*/, Warp& warp, Lanes lanes) {
  for_lanes(lanes, [&](unsigned lane) { ++warp.block->async[warp.number].committed[lane]; });
}

void await_copies(const Instruction& instruction, Warp& warp, Lanes lanes) {
  AsyncWork& async = warp.block->async[warp.number];
  for (InFlight& copy : async.copies) {
    Lanes done = 0;
    for_lanes(lanes & copy.access.lanes, [&](unsigned lane) {
      done |= async.committed[lane] - copy.group[lane] > instruction.options[0] ? 1U << lane : 0;
    });
    if (done != 0) land_copy(warp, copy.access, done);
    copy.access.lanes &= ~done;
  }
  std::erase_if(async.copies, [](const InFlight& copy) { return copy.access.lanes == 0; });
}

// The mbarrier now waits for all of the thread's copies.
void arrive_after_copies(const Instruction& instruction, Warp& warp, Lanes lanes) {
  Grid& grid = warp.block->grid;
  std::vector<InFlight>& copies = warp.block->async[warp.number].copies;
  for_lanes(lanes, [&](unsigned lane) {
    Mbarrier& barrier = mbarrier_of(instruction, warp, lane);
    for (InFlight& copy : copies) {
      if ((copy.access.lanes >> lane & 1) == 0) continue;
      barrier.copies.emplace_back(copy.access).lanes = 1U << lane;
      copy.access.lanes &= ~(1U << lane);
    }
    barrier.pending -= instruction.options[2];
    advance(grid, barrier);
  });
  std::erase_if(copies, [](const InFlight& copy) { return copy.access.lanes == 0; });
}

// Its operands are the target, the source, the bytes and the mbarrier. The thread's copy
// is checked 32 units at a time, as if they were lanes.
void start_bulk_copy(const Instruction& instruction, Warp& warp, Lanes lanes) {
  for_lanes(lanes, [&](unsigned lane) {
    const std::uint32_t bytes = warp.values<std::uint32_t>(instruction.operands[2])[lane];
    if (bytes % bulk_unit != 0)
      fail(instruction, warp, lane, Kind::misaligned, "a bulk copy needs a multiple of 16 bytes");
    Grid& grid = warp.block->grid;
    grid.one_thread = lane;
    for (std::uint32_t first = 0; first < bytes; first += warp_lanes * bulk_unit) {
      const Lanes units = all_lanes >> (warp_lanes - std::min(warp_lanes, (bytes - first) / bulk_unit));
      const auto places = [&](std::size_t operand, Space space, Use use) {
        Addresses addresses;
        for (unsigned unit = 0; unit < warp_lanes; ++unit)
          addresses[unit] = warp.values<std::uint64_t>(instruction.operands[operand])[lane] + first + unit * bulk_unit;
        return reach(instruction, warp, units, space, addresses, bulk_unit, use);
      };
      const Places from = places(1, Space::global, Use::read);
      const Places to = places(0, Space::shared, Use::async_write);
      for_lanes(units, [&](unsigned unit) { std::memcpy(to[unit], from[unit], bulk_unit); });
      grid.spent += 50;
    }
    grid.one_thread.reset();
    Mbarrier& barrier = mbarrier_of(instruction, warp, lane);
    barrier.copies.insert(barrier.copies.end(), warp.block->started.begin(), warp.block->started.end());
    warp.block->started.clear();
    barrier.pending_bytes -= bytes;
    advance(grid, barrier);
  });
}

// With its offset added.
Register whole_address(Decoder& decoder, std::size_t operand) {
  const Decoder::Address address = decoder.address(decoder.operand(operand));
  if (address.offset == 0) return address.base;
  const Register sum = decoder.temporary(types::b64);
  decoder.emit_move(add_wide, {sum}, {address.base}).offset = address.offset;
  return sum;
}

void decode_bulk_copy(Decoder& decoder) {
  if (decoder.take_space() != Space::shared || decoder.take_space() != Space::global ||
      !decoder.take("mbarrier::complete_tx::bytes"))
    throw UnknownForm{};
  decoder.take("L2::cache_hint");
  emit_transfer(decoder, start_bulk_copy, {Space::shared, Use::strong_read, 8}, decoder.operand(3), {},
                {whole_address(decoder, 0), whole_address(decoder, 1), decoder.read(2, types::u32)});
}

void decode_plain_copy(Decoder& decoder) {
  const bool has_policy = decoder.take("L2::cache_hint");
  Transfer hints;
  take_semantics(decoder, hints);
  const std::uint64_t bytes = decoder.operand(2).value;
  if (decoder.take_space() != Space::shared || decoder.take_space() != Space::global ||
      (bytes != 4 && bytes != 8 && bytes != 16))
    throw UnknownForm{};
  Register size = decoder.constant(bytes, types::u32);
  Register ignored = decoder.constant(0, types::pred);
  if (decoder.operand_count() > (has_policy ? 4 : 3)) {
    const auto& registers = decoder.translation().routine().function->registers;
    const auto declared = registers.find(decoder.operand(3).name);
    const bool is_predicate = declared != registers.end() && declared->second == types::pred;
    (is_predicate ? ignored : size) = decoder.read(3, is_predicate ? types::pred : types::u32);
  }
  Instruction& instruction =
      decoder.emit(start_copy, {}, {whole_address(decoder, 0), size, ignored, whole_address(decoder, 1)});
  instruction.options[0] = bytes;
  instruction.cost = 100;
  decoder.translation().last().role = Role::loads;
}

void decode_copy(Decoder& decoder) {
  if (!decoder.take("async")) throw UnknownForm{};
  if (decoder.take("bulk")) return decode_bulk_copy(decoder);
  if (decoder.take_one_of({"ca", "cg"})) return decode_plain_copy(decoder);
  if (decoder.take("mbarrier") && decoder.take("arrive")) {
    decoder.take_type();
    const bool counts = decoder.take("noinc");
    emit_transfer(decoder, arrive_after_copies, {decoder.take_space(), Use::strong_read, 8}, decoder.operand(0), {}, {})
        .options[2] = counts ? 1 : 0;
    return;
  }
  const bool all = decoder.take("wait_all");
  if (all || decoder.take("commit_group")) decoder.emit(commit_copies, {}, {});
  if (all || decoder.take("wait_group"))
    decoder.emit(await_copies, {}, {}).options[0] = all ? 0 : decoder.operand(0).value;
}

}  // namespace

void add_asynchronous_copies(Families& families) { families["cp"] = decode_copy; }

void commit_reads(Warp& warp) { ++warp.block->async[warp.number].reads_committed; }

void await_reads(Warp& warp, unsigned groups_left) {
  AsyncWork& async = warp.block->async[warp.number];
  const auto is_done = [&](const InFlight& read) { return async.reads_committed - read.group[0] > groups_left; };
  for (const InFlight& read : async.reads) {
    if (is_done(read)) end_async_read(warp, read.access);
  }
  std::erase_if(async.reads, is_done);
  synchronise_lanes(warp, all_lanes);
}

}  // namespace warplab::emulator
