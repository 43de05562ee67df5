// For each element of some memory, who has written it last and who has read it.
#pragma once
#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "grader/emulator/access.h"

namespace warplab::emulator {

// One thread's access. The tick also tells its block.
struct Record {
  static constexpr Tick in_flight = UINT32_MAX;
  static constexpr std::uint32_t most_instructions = 1U << 19;

  Tick tick = 0;
  std::uint32_t who = 0;  // the instruction, the use, and the thread's rank in its block

  static std::uint32_t pack(std::uint32_t instruction, Use use, unsigned thread) {
    return instruction << 13 | static_cast<std::uint32_t>(use) << 10 | thread;
  }
  std::uint32_t instruction() const { return who >> 13; }
  Use use() const { return static_cast<Use>(who >> 10 & 7); }
  unsigned thread() const { return who % 1024; }
};

// Bytes from `first` up to `end`.
struct Span {
  std::uint32_t first = UINT32_MAX;
  std::uint32_t end = 0;

  bool empty() const { return end == 0; }
  bool overlaps(const Span& other) const { return first < other.end && other.first < end; }
  void add(const Span& other) { *this = {std::min(first, other.first), std::max(end, other.end)}; }
};

// A read by some lanes of a warp. Most are never followed by a write, so they wait here instead of going to the cells.
struct PendingRead {
  PerLane<std::uint32_t> offsets;
  Lanes lanes;
  unsigned bytes;
  Record first_lane;
  Span span;
};

class Shadow {
 public:
  static constexpr std::uint32_t page_bytes = 4096;

  // A whole warp's store to consecutive elements.
  struct Run {
    Record first_lane;
    std::uint16_t offset;
    std::uint16_t bytes;  // of a lane
  };

  // Most pages are only ever filled by runs that do not overlap. They get cells once anything else happens to them. A
  // cell is as large as the smallest access to its page.
  struct Page {
    std::vector<Run> runs{};
    Span run_span{};
    unsigned shift = 5;
    std::vector<Record> writes{};
    // Two to a cell: the last read, and the one before that which is the hardest to put in order. May be empty.
    std::vector<Record> reads{};
  };

  // Returns false, and does nothing, unless the run is the page's only use of those bytes since `horizon`.
  bool add_run(Span span, const Record& first_lane, Tick horizon);

  // With cells of at most that size.
  Page& page_for(std::uint32_t offset, unsigned bytes) {
    Page& page = page_at(offset);
    if (page.writes.empty() || bytes < 1U << page.shift) refine(page, bytes);
    return page;
  }
  bool has_records(std::uint32_t offset) {
    const Page& page = page_at(offset);
    return !page.writes.empty() || !page.runs.empty();
  }

  // These cover all that is not yet in order with everything.
  Span written{};
  Span read{};  // by the pending reads
  std::vector<PendingRead> pending{};
  Tick last_use = 0;

  // Of the launch that is running.
  Span launch_written{};
  Span launch_read{};

 private:
  Page& page_at(std::uint32_t offset) {
    if (offset / page_bytes >= pages_.size()) pages_.resize(offset / page_bytes + 1);
    return pages_[offset / page_bytes];
  }
  static void refine(Page& page, unsigned bytes);

  std::vector<Page> pages_;
};

}  // namespace warplab::emulator
