#include "grader/runner/launch_limits.h"

#include <atomic>

namespace warplab {
namespace {

std::atomic<std::uint32_t> block_threads = 0;

std::string text_of(const Shape& shape) {
  return std::to_string(shape[0]) + "x" + std::to_string(shape[1]) + "x" + std::to_string(shape[2]);
}

double product(const Shape& shape) { return 1.0 * shape[0] * shape[1] * shape[2]; }

Fault refusal(const std::string& message, std::string_view hint) { return {Kind::launch_failed, {message}, hint}; }

}  // namespace

std::optional<Fault> refusal_of(const Shape& grid, const Shape& block) {
  if (product(block) == 0) return refusal("a block of " + text_of(block) + " threads is empty", "");
  if (product(block) > 1024 || block[2] > 64) {
    const bool swapped = grid[0] % 32 == 0 && grid[0] <= 1024 && product(grid) == grid[0] && product(block) == block[0];
    return refusal("a block of " + text_of(block) + " threads is past the limit of 1024 in all, and of 64 in z",
                   swapped ? "the grid has the size of a block: the order is <<<blocks, threads>>>."
                           : "use smaller blocks, and more of them.");
  }
  if (product(grid) == 0) {
    return refusal("a grid of " + text_of(grid) + " blocks is empty",
                   "round the number of blocks up, and skip a launch that has nothing to do.");
  }
  if (grid[0] > INT32_MAX || grid[1] > 65535 || grid[2] > 65535) {
    return refusal("a grid of " + text_of(grid) + " blocks is past the limit of 65535 in y and z, or of 2^31 - 1 in x",
                   "put the long dimension in x.");
  }
  return std::nullopt;
}

void count_launch(const Shape& block) { block_threads += block[0] * block[1] * block[2]; }

std::uint32_t take_block_threads() { return block_threads.exchange(0); }

}  // namespace warplab
