#include "grader/runner/emulated/races.h"

#include <cstring>
#include <optional>

#include "grader/runner/emulated/faults.h"

namespace emu {
namespace {

// How far from the running thread an earlier access lies. The farther, the less can put the two in order.
enum Distance { ordered, same_warp, same_block, other_block };

struct Rewrite {
  const Region* region;
  std::size_t offset;
  std::size_t bytes;
  Access earlier;
  Access later;
  std::array<char, Shadow::page_bytes> before;
};

// A kernel may repeat a few stores, as when its edge threads clamp their index. One that repeats nearly all of them
// has not shared out the work.
struct Repeats {
  std::size_t cells_written = 0;
  std::size_t cells_repeated = 0;

  bool dominate() const { return cells_repeated >= 4000 && 10 * cells_repeated >= 9 * cells_written; }
};

std::optional<Rewrite> unsettled;
Repeats repeats;

// A fence after the access, and then an atomic of ours, is how one thread hands data to another.
bool handed_over(const Access& earlier) {
  return earlier.tick < execution.block_fenced[earlier.thread / most_threads] &&
         earlier.tick < std::max(execution.thread->acquired, execution.block_acquired);
}

inline Distance distance_to(const Access& earlier, Tick horizon) {
  const Thread& thread = *execution.thread;
  if (earlier.tick < horizon || earlier.thread == thread.id) return ordered;
  Distance distance = other_block;
  if (earlier.tick >= execution.block_began) {
    if (earlier.tick < execution.barrier_passed) return ordered;
    distance = earlier.thread / warp_lanes == thread.id / warp_lanes ? same_warp : same_block;
    if (distance == same_warp && earlier.tick < thread.seen[earlier.thread % warp_lanes]) return ordered;
  }
  return (thread.acquired | execution.block_acquired) != 0 && handed_over(earlier) ? ordered : distance;
}

// Accesses before this are in order with everything.
Tick horizon_of(const Region& region) {
  return region.space == Space::shared ? execution.barrier_passed : execution.launch_began;
}

const char* hint_for(const Region& region, const Access& earlier, bool earlier_wrote, bool later_writes) {
  if (earlier.tick < execution.block_began)
    return "no barrier orders two blocks; give each its own elements, or use atomics.";
  if (earlier_wrote && later_writes) return "give each thread elements of its own, or use atomics.";
  if (region.space != Space::shared) return "give each thread elements of its own, or put a __syncthreads() between.";
  return "a __syncthreads() is missing between these lines. Even the threads of one warp need not move in step.";
}

Fault race(const Region& region, const Access& earlier, bool earlier_wrote, bool later_writes) {
  const std::string memory = region.space == Space::shared ? "shared" : "global";
  Fault fault{
      Kind::race,
      {"race on " + memory + " memory: two threads use one element of " + region.name + " with no barrier between"},
      {hint_for(region, earlier, earlier_wrote, later_writes)},
      this_site(later_writes ? "written" : "read")};
  fault.other = site_of(earlier.address, (earlier_wrote ? "written by " : "read by ") + thread_name(earlier.thread));
  if (!later_writes) std::swap(fault.site, fault.other);  // the write comes first
  return fault;
}

void report_race(const Region& region, const Access& earlier, bool earlier_wrote, const Access& later,
                 bool later_writes) {
  if (is_news(Kind::race, earlier.address, later.address)) hold(race(region, earlier, earlier_wrote, later_writes));
}

void report_uninitialized(const Region& region, const Access& access) {
  if (execution.sampling || !is_news(Kind::uninitialized_read, access.address)) return;
  const bool shared = region.space == Space::shared;
  Fault fault{
      Kind::uninitialized_read,
      {"this reads an element of " + region.name + " that nothing has written"},
      {shared
           ? "shared memory starts as garbage. Do edge threads return early, or is part of the tile's border left out?"
           : "cudaMalloc does not clear memory."},
      this_site("read")};
  fault.warning = 1;
  hold(fault);
}

inline bool is_unwritten(const Region& region, const Cell& cell) {
  return region.space == Space::shared ? cell.write.tick < execution.block_began
                                       : !region.initialized && cell.write.tick == 0;
}

bool conflict(const Access& earlier, const Access& later, Tick horizon) {
  return distance_to(earlier, horizon) != ordered && !(earlier.atomic() && later.atomic());
}

}  // namespace

// A loop round atomicCAS begins with a plain read, as in the CUDA guide, so those two are let be.
void record_read(Region& region, std::size_t offset, std::size_t bytes, const Access& access) {
  const Tick horizon = horizon_of(region);
  for (Cell& cell : region.shadow.cells(offset, bytes)) {
    if (cell.write.tick >= horizon) {
      if (cell.write.manner != Manner::compare_and_swap && conflict(cell.write, access, horizon))
        report_race(region, cell.write, true, access, false);
    } else if (is_unwritten(region, cell)) {
      report_uninitialized(region, access);
    }
    const Distance last = distance_to(cell.last_read, horizon);
    if (last != ordered && last > distance_to(cell.other_read, horizon)) cell.other_read = cell.last_read;
    cell.last_read = access;
  }
}

void record_write(Region& region, std::size_t offset, std::size_t bytes, const Access& access) {
  const Tick horizon = horizon_of(region);
  for (Cell& cell : region.shadow.cells(offset, bytes)) {
    if (access.atomic() && is_unwritten(region, cell)) report_uninitialized(region, access);
    const bool rewritten = conflict(cell.write, access, horizon);
    if (rewritten && !unsettled) {
      unsettled = Rewrite{&region, offset, bytes, cell.write, access, {}};
      std::memcpy(unsettled->before.data(), region.data() + offset, bytes);
    }
    for (const Access& read : {cell.last_read, cell.other_read}) {
      const bool wrote = read.manner == Manner::overtaken;
      if (rewritten || (access.manner == Manner::compare_and_swap && !wrote)) continue;
      if (conflict(read, access, horizon)) report_race(region, read, wrote, access, true);
    }
    if (region.output && cell.write.tick < horizon) ++repeats.cells_written;
    if (region.output && rewritten && !cell.repeated) ++repeats.cells_repeated;
    cell.repeated = rewritten || (cell.repeated && cell.write.tick >= horizon);
    if (access.atomic() && !cell.write.atomic() && cell.write.tick >= horizon) {
      cell.other_read = cell.write;
      cell.other_read.manner = Manner::overtaken;
    }
    cell.write = access;
  }
}

void settle_write() {
  if (!unsettled) return;
  const Rewrite& rewrite = *unsettled;
  const Region& region = *rewrite.region;
  const bool same = std::memcmp(rewrite.before.data(), region.data() + rewrite.offset, rewrite.bytes) == 0;
  const bool harmless =
      same && !rewrite.earlier.atomic() && !rewrite.later.atomic() && !(region.output && repeats.dominate());
  // The warning must not use up the news of an error at the same lines.
  if (is_news(Kind::race, rewrite.earlier.address, harmless ? ~rewrite.later.address : rewrite.later.address)) {
    Fault fault = race(region, rewrite.earlier, true, true);
    fault.site = site_of(rewrite.later.address, "written by " + thread_name(rewrite.later.thread));
    fault.warning = harmless ? 1 : 0;
    if (harmless) fault.message = {"two threads write the same value to one element of " + region.name};
    if (harmless) fault.hint = {"that does no harm, but one of them would be enough."};
    if (same && !harmless)
      fault.hint = {"many threads do the same work; each should find its own elements from its index."};
    hold(fault);
  }
  unsettled.reset();
}

void begin_launch_races() { repeats = {}; }

}  // namespace emu
