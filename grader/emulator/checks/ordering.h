// Happens-before, where a barrier of the whole block or of a warp does not settle it: through fences and atomics,
// mbarriers, and barriers of some warps.
//
// A release makes a fact: "these threads' accesses before this tick". What a warp knows is a node of a graph of facts,
// and takes in all nodes that it leads to. So passing knowledge on costs one node, however much there is.
#pragma once
#include <cstdint>
#include <queue>
#include <unordered_map>
#include <vector>

#include "grader/emulator/checks/shadow.h"

namespace warplab::emulator {

using Knowledge = std::uint32_t;  // 0 for none

struct Fact {
  Tick made = 0;
  std::uint64_t block = UINT64_MAX;
  Tick block_before = 0;  // all of the block's accesses before this
  unsigned warp = 0;
  Tick warp_before = 0;  // all of that warp's
  Lanes lanes = 0;       // all of theirs before `made`

  bool covers(const Record& access, std::uint64_t its_block) const {
    if (its_block != block) return false;
    if (access.tick < block_before) return true;
    const bool by_lane = (lanes >> access.thread() % warp_lanes & 1) != 0;
    return access.thread() / warp_lanes == warp && access.tick < (by_lane ? made : warp_before);
  }
};

class Ordering {
 public:
  Knowledge add(const Fact& fact, Knowledge known);
  Knowledge join(Knowledge left, Knowledge right);
  // Whether the access comes before a thread that has this knowledge.
  bool covers(Knowledge known, const Record& access, std::uint64_t its_block);

 private:
  struct Node {
    Fact fact{};
    Knowledge left = 0;
    Knowledge right = 0;
  };

  // Past this, races are no longer told from accesses that are in order.
  bool full() const { return nodes_.size() >= 1U << 22; }

  std::vector<Node> nodes_{Node{}};

  // The search from the node that was last asked about. It goes back in time only as far as it has to.
  Knowledge root_ = 0;
  Knowledge last_answer_ = 0;
  std::priority_queue<Knowledge> frontier_;
  std::unordered_multimap<std::uint64_t, Knowledge> found_;  // by block
};

}  // namespace warplab::emulator
