// Lanes that wait for other lanes, and warps that wait for other warps.
#pragma once
#include "grader/emulator/scheduler/grid.h"

namespace warplab::emulator {

// An instruction with Flow::named_lanes has the mask of lanes as its last operand. If its `offset` is 4 or 8, the
// operand before that is a value of so many bytes, which its handler finds in Warp::offered for each of Warp::partners.
//
// Runs the instruction if all lanes that the path names are on it. Returns whether it has.
bool run_if_gathered(const Instruction& instruction, Warp& warp, const Path& path);

// With no path ready: lets one group of waiting lanes go on, if all of it has come. Returns whether it has.
bool release_lanes(Warp& warp);

// Flow::barrier. Its options say which kind it is, and its sources are the barrier's number, the count of threads (0
// for all), and perhaps a predicate.
struct BarrierForm {
  enum class Is : std::uint8_t { sync, arrive, count, all, any };

  Is is;
  bool aligned;  // as __syncthreads is: all threads must come to this very one
};

// With no path ready: the warp arrives if all of its lanes are at one barrier. Returns whether it may go on at once.
bool arrive(Warp& warp);
// Returns whether any warp may go on.
bool pass_barriers(Block& block);

// For a block in which all live threads wait.
[[noreturn]] void fail_divergent(Block& block);

// Flow::call and Flow::call_return. Each replaces the path by those of its lanes, which may now go different ways.
void call(const Instruction& instruction, Warp& warp, const Path& path);
void return_from_call(const Instruction& instruction, Warp& warp, const Path& path);

// Adds the lanes to the path that is at the same place, or else makes one.
void add_path(Warp& warp, const Path& path);

}  // namespace warplab::emulator
