// The state of the kernel that is running. One thread runs at a time, so all of it is plain global data.
#pragma once
#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "grader/emulator/include/emu/launch.h"

namespace emu {

// Logical time. It advances at each launch, block, barrier, warp operation, fence and atomic.
using Tick = std::uint32_t;
// Code lies in the low 4 GiB, since the program is not position-independent.
using CodeAddress = std::uint32_t;

inline constexpr unsigned warp_lanes = 32;
inline constexpr unsigned most_threads = 1024;
inline constexpr std::size_t stack_bytes = std::size_t{576} * 1024;  // a device allows a thread 512 KiB

enum class State { ready, at_barrier, at_warp_operation, at_activemask, done };

struct Thread {
  boost::context::detail::fcontext_t context = nullptr;  // null until it first runs
  char* stack = nullptr;
  State state = State::ready;
  uint3 index{};
  std::uint32_t id = 0;  // the block's serial number times 1024, plus the thread's rank
  bool in_kernel = false;
  bool stop_for_debugger = false;
  unsigned atomics = 0;
  Tick acquired = 0;                    // when it last did an atomic
  std::array<Tick, warp_lanes> seen{};  // for each lane, when this thread last synchronised with it
  // While it waits:
  CodeAddress waits_at = 0;
  unsigned mask = 0;
  std::uint64_t offered = 0;
  // When it goes on:
  unsigned partners = 0;
  std::array<std::uint64_t, warp_lanes> received{};
};

struct Execution {
  Thread* thread = nullptr;  // null while host code runs
  // Accesses in this range need no check: it is the running thread's stack, or all memory until the kernel is entered.
  std::uintptr_t unchecked_start = 0;
  std::uintptr_t unchecked_bytes = 0;
  Tick now = 1;
  Tick launch_began = 0;
  Tick block_began = 0;
  Tick barrier_passed = 0;
  Tick block_acquired = 0;          // the latest atomic that a barrier has made known to the whole block
  std::uint32_t serial = 0;         // of the running block, within its launch
  std::vector<uint3> blocks;        // by serial number
  std::vector<Tick> block_fenced;   // by serial number: when a thread of it last ran a fence
  std::int64_t budget = INT64_MAX;  // work left before the block is given up
  bool sampling = false;            // the ranked size: only some blocks run
  bool incomplete = false;          // some block of this call was left out, so memory may hold anything
  bool lenient = false;             // see Request
  bool shared_read = false;
  std::int64_t longest_side = 0;  // of any of the call's buffers, in elements
  std::int64_t most_elements = 0;
};

extern Execution execution;

// "thread (1,0,0) of block (0,0,0)"
std::string thread_name(std::uint32_t id);

// In a function that a student's code calls, the address of that call.
#define EMU_CALLER static_cast<emu::CodeAddress>(reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) - 1)

}  // namespace emu
