#include "grader/emulator/checks/sampling.h"

namespace warplab::emulator {

void OutputUse::end_block() {
  idle_block = idle_block || block_bytes == 0;
  bytes += block_bytes;
  busiest_block_bytes = std::max(busiest_block_bytes, std::exchange(block_bytes, 0));
}

void Sampling::add_launch(const OutputUse& use, std::uint64_t blocks_left_out, bool settled) {
  const bool whole = blocks_left_out == 0 && settled;
  // A block that wrote nothing says nothing of its neighbours, and garbage may make a later launch skip its work.
  if (incomplete() || !settled || (!whole && use.idle_block)) counted_ = false;
  most_bytes_ += static_cast<double>(use.bytes) +
                 static_cast<double>(blocks_left_out) * static_cast<double>(use.busiest_block_bytes);
  wrote_last_ = wrote_last_ || use.wrote_last;
  if (use.bytes > 0) ++writers_;
  if (whole) return;
  ++incomplete_launches_;
  sample_is_final_ = settled && use.bytes > 0 && !use.accumulated;
}

void Sampling::add_copy_to_output() {
  ++writers_;
  counted_ = false;
}

Outcome Sampling::outcome() const {
  if (!incomplete()) return Outcome::whole;
  return incomplete_launches_ == 1 && writers_ == 1 && sample_is_final_ ? Outcome::sampled : Outcome::unreliable;
}

std::optional<Fault> Sampling::shortfall(const Region& output) const {
  const std::uint64_t needed = output.pitch == 0 ? output.bytes : output.bytes / output.pitch * output.row_bytes;
  if (!incomplete() || !counted_ || wrote_last_ || most_bytes_ >= static_cast<double>(needed)) return std::nullopt;
  return Fault{Kind::unwritten_output,
               {"the blocks that are launched write only " + std::to_string(static_cast<std::uint64_t>(most_bytes_)) +
                " of the " + std::to_string(needed) + " bytes of " + output.name},
               {"the tail is unwritten: let the grid grow with the size, or give each thread a loop."}};
}

}  // namespace warplab::emulator
