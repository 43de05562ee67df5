// The state of one warp.
#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

#include "grader/emulator/instruction.h"

namespace warplab::emulator {

struct Block;

// Logical time. It advances whenever threads synchronise.
using Tick = std::uint32_t;

// A register has 32 lanes side by side. A value of 64 bits takes two slots, and all others one. A predicate is 0 or 1.
// Above a value of 8 or 16 bits may lie anything, so its reader cuts it to size.
struct alignas(64) Slot {
  std::array<std::byte, 4 * warp_lanes> bytes;
};

// Lanes that are at the same instruction.
struct Path {
  enum class Is : std::uint8_t { ready, waiting_for_lanes, at_barrier, giving_way };

  std::uint32_t next = 0;  // the index of that instruction
  Lanes lanes = 0;
  std::uint32_t depth = 0;  // of calls
  Is is = Is::ready;
};

// A call that a thread is in.
struct Frame {
  std::uint32_t call = 0;   // the index of the instruction
  std::uint32_t start = 0;  // of the caller's part of local memory
  std::uint32_t end = 0;
  std::vector<std::uint64_t> saved{};  // the registers of a function that has called itself
};

struct Warp {
  // `Value` has 4 or 8 bytes, as the register does.
  template <class Value>
  Value* values(Register where) {
    static_assert(sizeof(Value) == 4 || sizeof(Value) == 8);
    return static_cast<Value*>(__builtin_assume_aligned(slots.data() + where, alignof(Slot)));
  }

  std::vector<Slot> slots;
  Block* block = nullptr;
  unsigned number = 0;  // within its block
  Lanes live = 0;
  std::vector<Path> paths;
  // Since it last gave way: the rounds of its loops, and how often it has looked at what another thread may change.
  unsigned rounds = 0;
  unsigned polls = 0;

  std::vector<std::byte> local;       // each lane's local memory, one after another
  std::vector<std::uint8_t> written;  // for each byte of that
  PerLane<std::vector<Frame>> frames;

  // What the lanes offer in a shuffle or a vote.
  PerLane<std::uint64_t> offered{};
  Lanes partners = 0;
};

// With these, a loop over a set of lanes can be vectorised.
inline constexpr PerLane<Lanes> lane_bits = [] {
  PerLane<Lanes> each{};
  for (unsigned lane = 0; lane < warp_lanes; ++lane) each[lane] = 1U << lane;
  return each;
}();

// The lanes in which a predicate is true.
inline Lanes lanes_where(const std::uint32_t* predicate) {
  Lanes lanes = 0;
  for (unsigned lane = 0; lane < warp_lanes; ++lane) lanes |= lane_bits[lane] & -predicate[lane];
  return lanes;
}

// Writes a result. The other lanes keep what they have, since they may be on another path.
template <class Value>
inline void set_lanes(Value* to, const PerLane<Value>& from, Lanes lanes) {
  if (lanes == all_lanes) {
    for (unsigned lane = 0; lane < warp_lanes; ++lane) to[lane] = from[lane];
  } else {
    for_lanes(lanes, [&](unsigned lane) { to[lane] = from[lane]; });
  }
}

// The same handler, compiled for AVX2 where the processor has it. It is for the few in which the time goes.
#if defined(__x86_64__)
template <Handler handler>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] void with_avx2(const Instruction& instruction, Warp& warp,
                                                                         Lanes lanes) {
  handler(instruction, warp, lanes);
}

inline bool has_avx2() {
  static const bool has = [] {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  }();
  return has;
}

template <Handler handler>
Handler vectorised() {
  return has_avx2() ? with_avx2<handler> : handler;
}
#else
template <Handler handler>
Handler vectorised() {
  return handler;
}
#endif

}  // namespace warplab::emulator
