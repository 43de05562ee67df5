#include <cstring>

#include "grader/emulator/scheduler/waiting.h"
#include "grader/emulator/special_registers.h"

namespace warplab::emulator {
namespace {

Triple unravel(std::uint64_t number, const Triple& shape) {
  return {static_cast<std::uint32_t>(number % shape[0]), static_cast<std::uint32_t>(number / shape[0] % shape[1]),
          static_cast<std::uint32_t>(number / shape[0] / shape[1])};
}

// With all that stays the same from block to block.
std::unique_ptr<Block> make_block(Grid& grid) {
  const Code& code = grid.code;
  std::unique_ptr<Block> block(new Block{grid});
  const unsigned warps = (grid.launch.block_threads() + warp_lanes - 1) / warp_lanes;
  block->warps.resize(warps);
  block->order.resize(warps);
  block->async.resize(warps);
  block->shared.resize(code.shared.back().offset + grid.launch.dynamic_shared_bytes);
  block->written.resize(code.shared.size());
  for (unsigned number = 0; number < warps; ++number) {
    Warp& warp = block->warps[number];
    warp.block = block.get();
    warp.number = number;
    warp.slots.resize(code.slots);
    warp.local.resize(std::size_t{warp_lanes} * code.local_bytes);
    warp.written.resize(warp.local.size());
    for (const auto& [where, bits, wide] : code.constants) {
      if (wide) std::fill_n(warp.values<std::uint64_t>(where), warp_lanes, bits);
      if (!wide) std::fill_n(warp.values<std::uint32_t>(where), warp_lanes, bits);
    }
    for (const Special& special : code.specials) fill_special_register(warp, special.which, special.where);
  }
  return block;
}

void start_warp(Warp& warp) {
  const Grid& grid = warp.block->grid;
  const Code& code = grid.code;
  const unsigned threads = grid.launch.block_threads() - warp.number * warp_lanes;
  warp.live = threads >= warp_lanes ? all_lanes : (1U << threads) - 1;
  warp.paths.assign(1, {code.routines[0].entry, warp.live});
  warp.rounds = warp.polls = 0;
  for (const Special& special : code.specials) {
    if (differs_by_block(special.which)) fill_special_register(warp, special.which, special.where);
  }
  WarpOrder& order = order_of(warp);
  order.known = order.fenced_for_block = order.fenced_for_device = 0;
  AsyncWork& async = warp.block->async[warp.number];
  async.copies.clear();
  async.reads.clear();
  if (code.local_bytes == 0) return;
  std::fill_n(warp.values<std::uint64_t>(code.frame_start), warp_lanes, 0);
  std::fill_n(warp.values<std::uint64_t>(code.frame_end), warp_lanes, code.routines[0].frame_bytes);
  for (unsigned lane = 0; lane < warp_lanes; ++lane)
    std::memset(warp.written.data() + lane * code.local_bytes, 0, code.routines[0].frame_bytes);
}

void clear_shared_memory(Block& block) {
  const std::vector<SharedVariable>& variables = block.grid.code.shared;
  if (block.has_copies_in_flight()) block.shadow = {};
  block.shadow.pending.clear();
  block.shadow.written = block.shadow.read = {};
  block.mbarriers.clear();
  std::fill(block.shared.begin(), block.shared.end(), std::byte{garbage_byte});
  for (std::size_t index = 0; index < variables.size(); ++index) {
    const bool dynamic = index + 1 == variables.size();
    block.written[index] = Written(dynamic ? block.grid.launch.dynamic_shared_bytes : variables[index].bytes,
                                   variables[index].offset % 64);
  }
}

}  // namespace

bool Block::has_copies_in_flight() const {
  const auto by_warp = [](const AsyncWork& work) { return !work.copies.empty(); };
  const auto by_mbarrier = [](const auto& entry) {
    return !entry.second.copies.empty() || !entry.second.arrived_copies.empty();
  };
  return std::any_of(async.begin(), async.end(), by_warp) ||
         std::any_of(mbarriers.begin(), mbarriers.end(), by_mbarrier);
}

std::uint64_t Grid::block_at(Tick tick) const {
  return std::prev(std::upper_bound(turns.begin(), turns.end(), std::pair(tick, UINT64_MAX)))->second;
}

Triple block_index(const Launch& launch, std::uint64_t number) { return unravel(number, launch.grid); }

Triple thread_index(const Launch& launch, unsigned rank) { return unravel(rank, launch.block); }

void start_block(Grid& grid, std::uint64_t number) {
  if (grid.spare.empty()) grid.spare.push_back(make_block(grid));
  Block& block = *grid.resident.emplace_back(std::move(grid.spare.back()));
  grid.spare.pop_back();
  block.number = number;
  block.index = block_index(grid.launch, number);
  block.barrier_passed = ++grid.now;
  block.live = all_lanes >> (warp_lanes - block.warps.size());
  block.barriers = {};
  clear_shared_memory(block);
  for (Warp& warp : block.warps) start_warp(warp);
}

bool run_block(Block& block, unsigned turns) {
  Grid& grid = block.grid;
  if (grid.turns.empty() || grid.turns.back().second != block.number) {
    block.resumed = ++grid.now;
    grid.turns.emplace_back(block.resumed, block.number);
  }
  while (turns > 0) {
    bool gave_way = false;
    for_lanes(block.live, [&](unsigned number) {
      gave_way = run_warp(block.warps[number]) || gave_way;
      if (block.warps[number].live == 0) block.live &= ~(1U << number);
    });
    if (block.live == 0) return true;
    if (gave_way) --turns;
    if (pass_barriers(block)) continue;
    const auto can_run = [](const Warp& warp) {
      return std::any_of(warp.paths.begin(), warp.paths.end(),
                         [](const Path& path) { return path.is == Path::Is::ready; });
    };
    if (std::none_of(block.warps.begin(), block.warps.end(), can_run)) fail_divergent(block);
  }
  return false;
}

}  // namespace warplab::emulator
