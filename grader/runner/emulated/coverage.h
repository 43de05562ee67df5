// At the ranked size, whether the launches can have written the whole output, judging by the blocks that ran.
#pragma once
#include <cstdint>

#include "grader/runner/emulated/regions.h"

namespace emu {

class Coverage {
 public:
  void add_write(const Region& output, std::size_t offset, std::size_t bytes);
  void end_block();
  // `left_out` blocks did not run. Each is taken to write no more than the busiest that did.
  void end_launch(std::uint64_t left_out);
  // Something that cannot be counted may have written the output.
  void lose_count() { known_ = false; }

  // Reports a shortfall, but only if the output's last element is unwritten too.
  void report(const Region& output) const;

 private:
  double most_bytes_ = 0;
  std::size_t block_bytes_ = 0;
  std::size_t busiest_block_bytes_ = 0;
  bool idle_block_ = false;
  bool wrote_last_ = false;
  bool known_ = true;
};

extern Coverage coverage;

}  // namespace emu
