// From a warp's addresses to the bytes that they name. Every access to memory passes here, and on to the other checks.
#pragma once
#include "grader/emulator/scheduler/grid.h"

namespace warplab::emulator {

// A load or a store, before it is known where it goes.
struct Attempt {
  const Instruction& instruction;
  Warp& warp;
  const void* addresses;  // 32 of them
  bool narrow;            // they have 32 bits
  std::int64_t offset;
  Space space;
  Use use;
  unsigned bytes;
  bool needs_value = true;   // of an atomic: it computes with what it reads
  bool checked = true;       // for races and garbage. Its bounds always are
  bool counted = true;       // the listeners hear of it
  bool only_copies = false;  // what it reads stays in the thread, unused, so it may be unset
};

struct Reached {
  alignas(32) PerLane<std::uint32_t> offsets;  // the other lanes get that of the first
  std::byte* base;
  Lanes lanes;
  Space space;
  const Region* region;
  std::string_view name;
};

// Finds and checks the bytes of the first of the lanes, and of all that go to the same variable or region. After a
// plain or volatile store, the caller has to settle the grid's `rewriting`; see races.h.
void locate(const Attempt& attempt, Lanes lanes, Reached& reached);

// Where a generic address leads.
Space space_at(std::uint64_t address);

// Why these bytes lie in no region that a kernel or a copy may use.
Fault outside_fault(const Machine& machine, std::uint64_t address, const std::string& what);

}  // namespace warplab::emulator
