// A decoded instruction. One call of its handler serves a whole warp.
#pragma once
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace warplab::emulator {

inline constexpr unsigned warp_lanes = 32;

using Lanes = std::uint32_t;  // a bit for each
inline constexpr Lanes all_lanes = ~Lanes{0};

template <class Value>
using PerLane = std::array<Value, warp_lanes>;

template <class Work>
inline void for_lanes(Lanes lanes, Work work) {
  for (; lanes != 0; lanes &= lanes - 1) work(static_cast<unsigned>(std::countr_zero(lanes)));
}

// While a kernel is decoded, the number of a value. Once it runs, where that value lies in a warp's registers.
using Register = std::uint32_t;

struct Instruction;
struct Warp;

// `lanes` are those that execute the instruction. There is at least one.
using Handler = void (*)(const Instruction& instruction, Warp& warp, Lanes lanes);

// What the scheduler has to do for an instruction.
enum class Flow : std::uint8_t {
  next,         // only call its handler
  whole_warp,   // first wait until all live lanes have come to it, as .sync.aligned asks
  named_lanes,  // first wait for the lanes in its last operand, which may be at other instructions; see
                // scheduler/waiting.h
  branch,
  jump_table,
  barrier,
  call,
  call_return,
  exit
};

struct Instruction {
  Handler run = nullptr;
  std::vector<Register> operands{};  // the results come first
  Flow flow = Flow::next;
  bool guarded = false;
  bool guard_negated = false;
  std::uint16_t cost = 1;  // against the limit on instructions; 1 is about what an addition takes
  Register guard = 0;
  std::uint32_t target = 0;                // of a branch or a call
  std::int64_t offset = 0;                 // added to an address
  std::array<std::uint32_t, 4> options{};  // for the handler's own use
};

}  // namespace warplab::emulator
