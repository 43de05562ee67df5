// A limit cannot tell an endless loop from a long one. But if every thread comes back to where it was, with the same
// values in all registers that decide its way, then it will do so for ever.
#include <cstring>

#include "grader/emulator/scheduler/grid.h"

namespace warplab::emulator {
namespace {

constexpr std::size_t most_warp_turns = 1 << 14;

std::vector<std::uint64_t> control_state(const Grid& grid) {
  std::vector<std::uint64_t> state;
  for (const auto& block : grid.resident) {
    for (Warp& warp : block->warps) {
      PerLane<std::uint64_t> places{};
      for (const Path& path : warp.paths)
        for_lanes(path.lanes, [&](unsigned lane) {
          places[lane] = std::uint64_t{path.next + 1} << 8 | static_cast<unsigned>(path.is);
        });
      state.insert(state.end(), places.begin(), places.end());
      for (const std::vector<Frame>& frames : warp.frames) {
        for (const Frame& frame : frames) state.push_back(frame.call);
      }
      for (const auto& [where, wide] : grid.code.control) {
        const auto* const values = warp.values<std::uint64_t>(where);
        state.insert(state.end(), values, values + (wide ? warp_lanes : warp_lanes / 2));
      }
    }
  }
  return state;
}

// Takes each warp once round its loop. Returns whether all blocks are still there.
bool step(Grid& grid) {
  return std::none_of(grid.resident.begin(), grid.resident.end(),
                      [](const auto& block) { return run_block(*block, 1); });
}

}  // namespace

bool is_endless(Grid& grid) {
  const unsigned usual = std::exchange(grid.rounds_per_turn, 1);
  const std::size_t warps = grid.resident.size() * grid.resident[0]->warps.size();
  const std::size_t steps =
      std::clamp<std::size_t>(most_warp_turns / warps / (1 + grid.code.control.size() / 16), 8, 1024);
  bool endless = false;
  // The first step ends wherever a warp happens to be, and the second after a whole round.
  const bool running = step(grid);
  if (running && step(grid)) {
    const std::uint64_t changes = grid.changes;
    const std::vector<std::uint64_t> first = control_state(grid);
    for (std::size_t count = 0; count < steps && !endless && step(grid); ++count) {
      if (grid.code.control_reads_memory && grid.changes != changes) break;
      endless = control_state(grid) == first;
    }
  }
  grid.rounds_per_turn = usual;
  return endless;
}

}  // namespace warplab::emulator
