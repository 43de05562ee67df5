// For the tools that watch a run: explain's counters and the debugger. With a listener, all runs on one core.
#pragma once
#include "grader/emulator/access.h"
#include "grader/emulator/device.h"

namespace warplab::emulator {

// The lanes of one instruction that go to one variable or region.
struct MemoryRequest {
  const Instruction& instruction;
  Warp& warp;
  Lanes lanes;
  Space space;  // global, constant, shared or local
  Use use;
  unsigned bytes;
  // From the start of the region, of the block's shared memory, or of the thread's local memory. A region starts at a
  // multiple of 256, unless it is registered.
  const PerLane<std::uint32_t>& offsets;
  const Region* region;     // null in shared and local memory
  std::string_view name;    // of the region or the shared variable
  std::uint32_t start = 0;  // the shared variable's offset
};

class Listener {
 public:
  virtual ~Listener() = default;

  virtual void on_launch(const Launch& /*launch*/) {}
  // Before each instruction that has lanes to execute it.
  virtual void on_step(const Instruction& /*instruction*/, Warp& /*warp*/, Lanes /*lanes*/) {}
  // After the checks, and before the bytes are moved.
  virtual void on_request(const MemoryRequest& /*request*/) {}
  // For a branch with a condition.
  virtual void on_branch(const Instruction& /*instruction*/, Warp& /*warp*/, Lanes /*lanes*/, Lanes /*taken*/) {}
  // For each fault or warning of a thread, before it is reported.
  virtual void on_fault(const Fault& /*fault*/, const Instruction& /*instruction*/, Warp& /*warp*/, unsigned /*lane*/) {
  }
};

}  // namespace warplab::emulator
