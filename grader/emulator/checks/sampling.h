// What can still be said of a call when some of its blocks are left out.
#pragma once
#include <cstdint>
#include <optional>

#include "grader/emulator/memory.h"
#include "grader/protocol/protocol.h"

namespace warplab::emulator {

// What the blocks of one launch have done with the lab's output.
struct OutputUse {
  std::uint64_t bytes = 0;
  std::uint64_t block_bytes = 0;  // of the block that is running
  std::uint64_t busiest_block_bytes = 0;
  bool idle_block = false;
  bool wrote_last = false;
  bool accumulated = false;  // it was read, or changed by atomics

  void end_block();
};

class Sampling {
 public:
  // Memory may then hold anything.
  bool incomplete() const { return incomplete_launches_ > 0; }

  // `settled` says that each block which was started has ended, and depended on no other.
  void add_launch(const OutputUse& use, std::uint64_t blocks_left_out, bool settled);
  void add_copy_to_output();

  Outcome outcome() const;
  // If the blocks are too few to write all of the output, even were each as busy as the busiest.
  std::optional<Fault> shortfall(const Region& output) const;

 private:
  int incomplete_launches_ = 0;
  int writers_ = 0;
  bool sample_is_final_ = false;
  bool counted_ = true;
  bool wrote_last_ = false;
  double most_bytes_ = 0;
};

}  // namespace warplab::emulator
