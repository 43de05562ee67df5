#include "grader/emulator/checks/synchronisation.h"

namespace warplab::emulator {

void synchronise_lanes(Warp& warp, Lanes lanes) {
  WarpOrder& order = order_of(warp);
  const Tick now = ++warp.block->grid.now;
  if ((warp.live & ~lanes) == 0) {
    order.synchronised = now;
    return;
  }
  PerLane<Tick> seen{};
  for_lanes(lanes & warp.live, [&](unsigned lane) {
    for (unsigned other = 0; other < warp_lanes; ++other) seen[other] = std::max(seen[other], order.seen[lane][other]);
  });
  for_lanes(lanes, [&](unsigned lane) { seen[lane] = now; });
  for_lanes(lanes, [&](unsigned lane) { order.seen[lane] = seen; });
}

void synchronise_block(Block& block) {
  Ordering& ordering = block.grid.ordering;
  block.barrier_passed = ++block.grid.now;
  block.shadow.pending.clear();
  block.shadow.read = {};
  if (!block.has_copies_in_flight()) block.shadow.written = {};
  // It is usual for all threads to run the fence, and for one to set the flag after a barrier.
  for (Knowledge WarpOrder::*const member : {&WarpOrder::known, &WarpOrder::fenced_for_device}) {
    Knowledge all = 0;
    for (const WarpOrder& order : block.order) all = order.*member == 0 ? all : ordering.join(all, order.*member);
    for (WarpOrder& order : block.order) order.*member = all;
  }
}

Knowledge release(Warp& warp, Lanes lanes) {
  const Block& block = *warp.block;
  const WarpOrder& order = order_of(warp);
  // Those that these lanes have synchronised with since the whole warp did count too, which may hide a race of theirs.
  const Tick since = std::max(order.synchronised, block.barrier_passed);
  const PerLane<Tick>& seen = order.seen[std::countr_zero(lanes)];
  for (unsigned other = 0; other < warp_lanes; ++other) lanes |= seen[other] > since ? 1U << other : 0;
  return block.grid.ordering.add(
      {++block.grid.now, block.number, block.barrier_passed, warp.number, order.synchronised, lanes}, order.known);
}

void acquire(Warp& warp, Knowledge knowledge) {
  WarpOrder& order = order_of(warp);
  order.known = warp.block->grid.ordering.join(order.known, knowledge);
}

void fence(Warp& warp, Lanes lanes, Scope scope) {
  WarpOrder& order = order_of(warp);
  Knowledge& fenced = scope == Scope::device ? order.fenced_for_device : order.fenced_for_block;
  fenced = warp.block->grid.ordering.join(fenced, release(warp, lanes));
  order.last_fence = warp.block->grid.now;
}

void hand_on(Warp& warp, const std::byte* place, bool adds) {
  Grid& grid = warp.block->grid;
  const WarpOrder& order = order_of(warp);
  if (!adds) grid.released.erase(place);
  if (order.fenced_for_device == 0 && order.fenced_for_block == 0) return;
  Released& released = grid.released[place];
  released.for_device = grid.ordering.join(released.for_device, order.fenced_for_device);
  if (order.fenced_for_block == 0) return;
  if (std::exchange(released.block, warp.block->number) != warp.block->number) released.for_block = 0;
  released.for_block = grid.ordering.join(released.for_block, order.fenced_for_block);
}

void take_over(Warp& warp, const std::byte* place) {
  const Grid& grid = warp.block->grid;
  const auto found = grid.released.find(place);
  if (found == grid.released.end()) return;
  acquire(warp, found->second.for_device);
  if (found->second.block == warp.block->number) acquire(warp, found->second.for_block);
}

}  // namespace warplab::emulator
