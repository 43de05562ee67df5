// The state of a launch, and of its blocks.
#pragma once
#include <map>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "grader/emulator/checks/ordering.h"
#include "grader/emulator/listener.h"
#include "grader/emulator/machine.h"

namespace warplab::emulator {

struct Grid;

// What a warp has synchronised with. Beyond its own lanes, the whole warp is taken to know what any lane knows.
struct WarpOrder {
  Tick synchronised = 0;          // when all of its lanes last did
  PerLane<PerLane<Tick>> seen{};  // for each lane, when it last did with each other one
  Knowledge known = 0;
  // What its next atomic or volatile store hands on, since it has run a fence.
  Knowledge fenced_for_block = 0;
  Knowledge fenced_for_device = 0;
  Tick last_fence = 0;
};

// An asynchronous access to shared memory that has not been waited for.
struct InFlight {
  PendingRead access;
  PerLane<std::uint32_t> group{};  // how many the lane had committed before it
};

struct AsyncWork {
  std::vector<InFlight> copies;
  PerLane<std::uint32_t> committed{};
  std::vector<InFlight> reads;
  std::uint32_t reads_committed = 0;
};

struct Barrier {
  unsigned arrivals = 0;      // of warps
  std::uint32_t waiting = 0;  // a bit for each warp
  unsigned expected = 0;      // threads; 0 for all
  unsigned votes = 0;
  unsigned voters = 0;
  Knowledge known = 0;
};

struct Mbarrier {
  std::int64_t expected = 0;
  std::int64_t pending = 0;
  std::int64_t pending_bytes = 0;
  std::uint32_t phase = 0;
  Knowledge arrived = 0;
  Knowledge completed = 0;
  std::vector<PendingRead> copies{};          // that this phase waits for
  std::vector<PendingRead> arrived_copies{};  // of earlier phases, until a thread has waited for them
};

struct Block {
  Grid& grid;
  std::uint64_t number = 0;
  Triple index{};
  std::vector<Warp> warps{};
  std::uint32_t live = 0;  // a bit for each warp

  std::vector<std::byte> shared{};
  Shadow shadow{};
  std::vector<Written> written{};  // for each shared variable

  Tick resumed = 0;  // since then no other block has run
  Tick barrier_passed = 0;
  std::vector<WarpOrder> order{};  // these two have one for each warp
  std::vector<AsyncWork> async{};
  std::vector<PendingRead> started{};  // by the asynchronous copy that is being carried out
  std::array<Barrier, 16> barriers{};
  std::map<std::uint32_t, Mbarrier> mbarriers{};  // by offset

  bool has_copies_in_flight() const;
};

// What the atomics and volatile stores to one address have handed on.
struct Released {
  Knowledge for_device = 0;
  Knowledge for_block = 0;
  std::uint64_t block = 0;
};

// A copy on another stream, and the bytes that it uses.
struct Contest {
  const Work* work;
  const Touch* touch;
};

// A launch, or one core's share of it.
struct Grid {
  Machine& machine;
  const Launch& launch;
  const Code& code;
  Work& work;
  Unordered unordered{};
  std::span<Listener* const> listeners{};
  bool alone = true;  // otherwise other cores use global memory too, and its races and garbage go unseen

  std::vector<std::unique_ptr<Block>> resident{};
  std::vector<std::unique_ptr<Block>> spare{};
  std::uint64_t spent = 0;              // instructions
  std::uint64_t changes = 0;            // to memory
  unsigned rounds_per_turn = 1U << 14;  // of its loops, before a warp lets the others run

  std::vector<Region*> regions{};  // for each instruction, the one that it used last
  std::vector<Region*> touched{};
  std::vector<Contest> contests{};
  OutputUse output{};
  bool shared_memory_read = false;

  Tick now = 0;
  Tick horizon = 0;  // what came before this in global memory is in order with the launch
  std::vector<std::pair<Tick, std::uint64_t>> turns{};  // from when on each block ran
  Ordering ordering{};
  std::unordered_map<const std::byte*, Released> released{};
  std::optional<unsigned> one_thread{};  // the lane that all of a request's accesses belong to
  // Of the last store: the lanes that have overwritten an unordered write, and that write.
  Lanes rewriting = 0;
  PerLane<Record> rewritten{};
  Written repeated{};  // the bytes of the output that have got the same value twice
  std::uint64_t repeated_bytes = 0;

  std::unordered_set<std::uint64_t> noticed{};
  std::vector<Fault> held{};  // until the block ends

  std::uint64_t block_at(Tick tick) const;
};

inline WarpOrder& order_of(const Warp& warp) { return warp.block->order[warp.number]; }

Triple block_index(const Launch& launch, std::uint64_t number);
Triple thread_index(const Launch& launch, unsigned rank);

// Makes the block resident.
void start_block(Grid& grid, std::uint64_t number);

// Runs the block until it has ended, which it returns, or until each of its warps has given way that often.
bool run_block(Block& block, unsigned turns);
// Until none of its lanes can go on. Returns whether some have only given way.
bool run_warp(Warp& warp);

// Whether the resident blocks come back to a state that they have been in, and so never end. It runs them on a little.
bool is_endless(Grid& grid);

// Runs the launch, or as much of it as the effort allows. Throws FatalFault.
void run_launch(Machine& machine, const Launch& launch, Work& work, Unordered unordered);

}  // namespace warplab::emulator
