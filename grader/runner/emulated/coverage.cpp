#include "grader/runner/emulated/coverage.h"

#include <utility>

#include "grader/runner/report.h"

namespace emu {

Coverage coverage;

void Coverage::add_write(const Region& output, std::size_t offset, std::size_t bytes) {
  block_bytes_ += bytes;
  most_bytes_ += static_cast<double>(bytes);
  wrote_last_ = wrote_last_ || offset + bytes == output.bytes - (output.pitch - output.row_bytes);
}

void Coverage::end_block() {
  idle_block_ = idle_block_ || block_bytes_ == 0;
  busiest_block_bytes_ = std::max(busiest_block_bytes_, std::exchange(block_bytes_, 0));
}

void Coverage::end_launch(std::uint64_t left_out) {
  // A block that wrote nothing says nothing of its neighbours.
  if (std::exchange(idle_block_, false) && left_out > 0) lose_count();
  most_bytes_ += static_cast<double>(left_out) * static_cast<double>(std::exchange(busiest_block_bytes_, 0));
}

void Coverage::report(const Region& output) const {
  const std::size_t needed = output.pitch == 0 ? output.bytes : output.bytes / output.pitch * output.row_bytes;
  if (!known_ || wrote_last_ || most_bytes_ >= static_cast<double>(needed)) return;
  warplab::report_fault(
      {warplab::Kind::unwritten_output,
       {"the blocks that are launched write only " + std::to_string(static_cast<std::size_t>(most_bytes_)) +
        " of the " + std::to_string(needed) + " bytes of " + output.name},
       {"the tail is unwritten: let the grid grow with the size, or give each thread a loop."}});
}

}  // namespace emu
