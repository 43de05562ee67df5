#include "grader/emulator/checks/races.h"

#include "grader/emulator/checks/findings.h"
#include "grader/emulator/checks/streams.h"

namespace warplab::emulator {
namespace {

// Past this many reads with no write, global memory is taken to be an input, and its reads are not recorded.
constexpr std::size_t most_pending_reads = 4096;

bool is_strong(Use use) { return use == Use::strong_read || use >= Use::volatile_write; }

bool happens_before(const Record& earlier, const Warp& warp, unsigned lane) {
  const Block& block = *warp.block;
  Grid& grid = block.grid;
  if (earlier.tick == Record::in_flight) return false;
  if (earlier.tick < grid.work.first_tick) return kernel_at(grid.unordered, earlier.tick) == nullptr;
  const std::uint64_t its_block = earlier.tick >= block.resumed ? block.number : grid.block_at(earlier.tick);
  const WarpOrder& order = order_of(warp);
  if (its_block == block.number) {
    if (earlier.tick < block.barrier_passed) return true;
    const unsigned its_lane = earlier.thread() % warp_lanes;
    if (earlier.thread() / warp_lanes == warp.number &&
        (its_lane == lane || earlier.tick < std::max(order.synchronised, order.seen[lane][its_lane])))
      return true;
  }
  return grid.ordering.covers(order.known, earlier, its_block);
}

// A loop round atomicCAS begins with a plain read, as in the CUDA guide, so those two are let be. Volatile is how a
// thread sets a flag; but where two threads store different values on one line, it only hides a race.
bool may_race(const Record& earlier, const Record& later) {
  if (earlier.use() == Use::volatile_write && later.use() == Use::volatile_write)
    return earlier.instruction() == later.instruction();
  if (is_strong(earlier.use()) && is_strong(later.use())) return false;
  const auto [lesser, greater] = std::minmax({earlier.use(), later.use()});
  return writes(lesser) || greater != Use::compare_and_swap;
}

bool races(const Record& earlier, const Record& later, const Warp& warp) {
  return may_race(earlier, later) && !happens_before(earlier, warp, later.thread() % warp_lanes);
}

// Whether two lanes of one warp have a vote between their accesses, in the order of the code.
bool only_a_vote_between(const Attempt& attempt, const Record& earlier) {
  const Code& code = code_of(attempt.warp);
  if (earlier.thread() / warp_lanes != attempt.warp.number) return false;
  for (std::uint32_t index = earlier.instruction(); index < code.index_of(attempt.instruction); ++index) {
    if (code.origins[index].statement != nullptr && code.origins[index].statement->opcode == "vote") return true;
  }
  return false;
}

const char* race_hint(const Attempt& attempt, const Reached& reached, const Record& earlier) {
  const Block& block = *attempt.warp.block;
  if (earlier.tick == Record::in_flight)
    return "the asynchronous copy may not have arrived: wait for it, and then put a __syncthreads().";
  const auto is_wgmma = [&](std::uint32_t instruction) {
    const Statement* const statement = block.grid.code.origins[instruction].statement;
    return statement != nullptr && statement->opcode == "wgmma";
  };
  if (!block.mbarriers.empty() &&
      (is_wgmma(earlier.instruction()) || is_wgmma(block.grid.code.index_of(attempt.instruction))))
    return "a wgmma reads until wgmma.wait_group: wait for its stage's mbarrier before it, and free the stage only "
           "after.";
  if (block.grid.block_at(earlier.tick) != block.number)
    return "no barrier orders two blocks; give each its own elements, or use atomics.";
  if (only_a_vote_between(attempt, earlier)) return "a vote does not order memory: put a __syncwarp() between.";
  if (writes(earlier.use()) && writes(attempt.use)) return "give each thread elements of its own, or use atomics.";
  if (reached.space != Space::shared)
    return "give each thread elements of its own, use atomics, or put a __syncthreads() between.";
  return "a __syncthreads() is missing between these lines. Even the threads of one warp need not move in step.";
}

Fault race_fault(const Attempt& attempt, const Reached& reached, unsigned lane, const Record& earlier) {
  const Grid& grid = attempt.warp.block->grid;
  const Site site = site_of(attempt.instruction, attempt.warp, lane, writes(attempt.use) ? "written" : "read");
  if (earlier.tick < grid.work.first_tick)
    return race_between(*kernel_at(grid.unordered, earlier.tick), earlier, grid.work, site, writes(attempt.use),
                        reached.name);
  const bool in_flight = earlier.tick == Record::in_flight;
  const std::uint64_t its_block = in_flight ? attempt.warp.block->number : grid.block_at(earlier.tick);
  const std::string memory = reached.space == Space::shared ? "shared" : "global";
  const std::string name(reached.name);
  Fault fault{Kind::race,
              {"race on " + memory + " memory: " +
               (in_flight ? "an element of " + name + " is used while a copy to it is under way"
                          : "two threads use one element of " + name + " with no barrier between")},
              {race_hint(attempt, reached, earlier)},
              site,
              site_in(grid.work, earlier.instruction(),
                      (writes(earlier.use()) ? "written by " : "read by ") +
                          thread_name(grid.launch, its_block, earlier.thread()))};
  if (!writes(attempt.use)) std::swap(fault.site, fault.other);  // the write comes first
  return fault;
}

[[gnu::noinline]] void check_pair(const Attempt& attempt, const Reached& reached, const Record& earlier,
                                  const Record& later) {
  if (!races(earlier, later, attempt.warp) ||
      !is_news(attempt.warp, Kind::race, later.instruction(), earlier.instruction()))
    return;
  const unsigned lane = later.thread() % warp_lanes;
  report(attempt.instruction, attempt.warp, lane, race_fault(attempt, reached, lane, earlier), "");
}

// Calls `work` with the page, the cell's index and the lane, for each cell of the access.
template <class Work>
void for_cells(Shadow& shadow, const PerLane<std::uint32_t>& offsets, Lanes lanes, unsigned bytes, Work work) {
  Shadow::Page* page = nullptr;
  std::uint32_t page_number = UINT32_MAX;
  for_lanes(lanes, [&](unsigned lane) {
    if (std::exchange(page_number, offsets[lane] / Shadow::page_bytes) != offsets[lane] / Shadow::page_bytes)
      page = &shadow.page_for(offsets[lane], bytes);
    const std::uint32_t first = offsets[lane] % Shadow::page_bytes >> page->shift;
    // Registered memory may start at any address, so an access can lie across the end of a page.
    const std::uint32_t end = std::min(first + (bytes >> page->shift), Shadow::page_bytes >> page->shift);
    for (std::uint32_t cell = first; cell < end; ++cell) work(*page, cell, lane);
  });
}

Record by_lane(Record first_lane, unsigned lane) { return {first_lane.tick, first_lane.who + lane}; }

Record* reads_of(Shadow::Page& page, std::uint32_t cell) {
  if (page.reads.empty()) page.reads.resize(2 * page.writes.size());
  return &page.reads[2 * cell];
}

// The farther an earlier read lies from this one, the less can put both in order with a later write.
int distance(const Record& earlier, const Record& later, Tick horizon, const Block* block) {
  if (earlier.tick < horizon) return 0;
  if (block != nullptr && earlier.tick >= block->resumed) {
    if (earlier.tick < block->barrier_passed || earlier.thread() == later.thread()) return 0;
    return earlier.thread() / warp_lanes == later.thread() / warp_lanes ? 1 : 2;
  }
  return earlier.tick == later.tick && earlier.thread() == later.thread() ? 0 : 3;
}

[[gnu::noinline]] void check_read(const Attempt& attempt, const Reached& reached, Shadow& shadow, Tick horizon,
                                  Record own) {
  for_cells(shadow, reached.offsets, reached.lanes, attempt.bytes,
            [&](Shadow::Page& page, std::uint32_t cell, unsigned lane) {
              if (page.writes[cell].tick >= horizon)
                check_pair(attempt, reached, page.writes[cell],
                           by_lane(own, attempt.warp.block->grid.one_thread.value_or(lane)));
            });
}

[[gnu::noinline]] void check_write(const Attempt& attempt, const Reached& reached, Shadow& shadow, Tick horizon,
                                   Record own) {
  Grid& grid = attempt.warp.block->grid;
  const Tick tick = attempt.use == Use::async_write ? Record::in_flight : own.tick;
  for_cells(
      shadow, reached.offsets, reached.lanes, attempt.bytes,
      [&](Shadow::Page& page, std::uint32_t cell, unsigned lane) {
        const Record later = by_lane(own, grid.one_thread.value_or(lane));
        Record& write = page.writes[cell];
        const bool rewrites = write.tick >= horizon && races(write, later, attempt.warp);
        if (rewrites && (attempt.use >= Use::atomic || write.use() >= Use::atomic || write.tick == Record::in_flight)) {
          check_pair(attempt, reached, write, later);
        } else if (rewrites) {
          grid.rewriting |= 1U << lane;
          grid.rewritten[lane] = write;
        }
        for (std::size_t index = 2 * cell; !rewrites && !page.reads.empty() && index < 2 * cell + 2; ++index) {
          if (page.reads[index].tick >= horizon) check_pair(attempt, reached, page.reads[index], later);
        }
        // This thread's atomic may be in order with a plain write when the next thread's is not.
        if (is_strong(own.use()) && write.tick >= horizon && write.use() == Use::write) reads_of(page, cell)[1] = write;
        write = {tick, later.who};
      });
}

bool is_run(const Attempt& attempt, const Reached& reached, Span span) {
  std::uint32_t astray = 0;
  for (std::uint32_t lane = 0, offset = span.first; lane < warp_lanes; ++lane, offset += attempt.bytes)
    astray |= reached.offsets[lane] ^ offset;
  return astray == 0 && attempt.use == Use::write;
}

// A kernel may repeat a few stores, as when its edge threads clamp their index. One that repeats nearly all of them has
// not shared out the work.
bool repeats_dominate(Grid& grid, const Reached& reached, unsigned lane, unsigned bytes) {
  if (reached.region == nullptr || !reached.region->output) return false;
  if (grid.repeated_bytes == 0) grid.repeated = Written(reached.region->bytes + 1);
  if (grid.repeated.lacks(reached.offsets[lane], bytes)) grid.repeated_bytes += bytes;
  grid.repeated.add_aligned(reached.offsets[lane], bytes);
  const Span& written = reached.region->shadow.launch_written;
  return grid.repeated_bytes >= 4000 * bytes &&
         10 * grid.repeated_bytes >= 8 * std::uint64_t{written.end - written.first};
}

}  // namespace

void record_pending_reads(Shadow& shadow, Tick horizon, const Block* block) {
  for (const PendingRead& read : shadow.pending) {
    if (read.first_lane.tick < horizon) continue;
    for_cells(shadow, read.offsets, read.lanes, read.bytes, [&](Shadow::Page& page, std::uint32_t cell, unsigned lane) {
      Record* const two = reads_of(page, cell);
      const Record later = by_lane(read.first_lane, lane);
      const int last = distance(two[0], later, horizon, block);
      if (last > 0 && last > distance(two[1], later, horizon, block)) two[1] = two[0];
      two[0] = later;
    });
  }
  shadow.pending.clear();
  shadow.read = {};
}

[[gnu::noinline]] void check_races(const Attempt& attempt, const Reached& reached, Span span, Shadow& shadow,
                                   Tick horizon) {
  Warp& warp = attempt.warp;
  Block& block = *warp.block;
  const bool shared = reached.space == Space::shared;
  // In shared memory, volatile without a fence is the old way of leaving out a barrier.
  const bool plain = shared && attempt.use == Use::volatile_write && order_of(warp).last_fence < block.barrier_passed;
  const Record own{block.grid.now, Record::pack(block.grid.code.index_of(attempt.instruction),
                                                plain ? Use::write : attempt.use, warp.number * warp_lanes)};
  if (writes(attempt.use)) {
    if (shadow.read.overlaps(span)) record_pending_reads(shadow, horizon, &block);
    if (shared || !is_run(attempt, reached, span) || !shadow.add_run(span, own, horizon))
      check_write(attempt, reached, shadow, horizon, own);
    shadow.written.add(span);
    if (attempt.use == Use::async_write)
      block.started.push_back({reached.offsets, reached.lanes, attempt.bytes, own, span});
    return;
  }
  if (shadow.written.overlaps(span)) check_read(attempt, reached, shadow, horizon, own);
  if (attempt.use == Use::async_read && shared) {
    AsyncWork& async = block.async[warp.number];
    async.reads.push_back({{reached.offsets, reached.lanes, attempt.bytes, own, span}, {async.reads_committed}});
    return;
  }
  // What a bulk copy reads goes unrecorded, since a record names a lane.
  if (block.grid.one_thread) return;
  if (shadow.pending.size() >= most_pending_reads) {
    if (!shared && shadow.written.empty()) return;
    record_pending_reads(shadow, horizon, &block);
  }
  shadow.pending.push_back({reached.offsets, reached.lanes, attempt.bytes, own, span});
  shadow.read.add(span);
}

void settle_rewrite(const Attempt& attempt, const Reached& reached, unsigned lane, bool same_value) {
  Grid& grid = attempt.warp.block->grid;
  const Record& earlier = grid.rewritten[lane];
  if (same_value && earlier.use() == Use::volatile_write && attempt.use == Use::volatile_write) return;
  const bool harmless = same_value && !repeats_dominate(grid, reached, lane, attempt.bytes);
  if (harmless && grid.code.is_deep_in_library(grid.code.index_of(attempt.instruction))) return;
  // The warning must not use up the news of an error at the same lines.
  const std::uint32_t other = earlier.instruction() + (harmless ? Record::most_instructions : 0);
  if (!is_news(attempt.warp, Kind::race, grid.code.index_of(attempt.instruction), other)) return;
  Fault fault = race_fault(attempt, reached, lane, earlier);
  if (harmless) {
    fault.warning = 1;
    fault.message = {"two threads write the same value to one element of " + std::string(reached.name)};
    fault.hint = {"that does no harm, but one of them would be enough."};
  } else if (same_value) {
    fault.hint = {"many threads do the same work; each should find its own elements from its index."};
  }
  report(attempt.instruction, attempt.warp, lane, fault, "");
}

void land_copy(Warp& warp, const PendingRead& copy, Lanes lanes, std::optional<unsigned> writer) {
  Block& block = *warp.block;
  for_cells(block.shadow, copy.offsets, lanes, copy.bytes, [&](Shadow::Page& page, std::uint32_t cell, unsigned lane) {
    if (page.writes[cell].tick != Record::in_flight) return;
    page.writes[cell] = {block.grid.now, Record::pack(copy.first_lane.instruction(), Use::write,
                                                      warp.number * warp_lanes + writer.value_or(lane))};
  });
  block.shadow.written.add(copy.span);
}

void end_async_read(Warp& warp, const PendingRead& read) {
  Block& block = *warp.block;
  const Code& code = block.grid.code;
  const Attempt attempt{
      code.instructions[read.first_lane.instruction()], warp, nullptr, false, 0, Space::shared, Use::read, read.bytes};
  const std::size_t variable = (shared_address(warp, read.span.first) >> 24) - 1;
  const Reached reached{read.offsets, block.shared.data(),       read.lanes, Space::shared,
                        nullptr,      code.shared[variable].name};
  check_races(attempt, reached, read.span, block.shadow, block.barrier_passed);
}

}  // namespace warplab::emulator
