#include "grader/check/effort.h"

#include <algorithm>

#include "grader/base/cores.h"

namespace warplab {
namespace {

// These count the instructions of a warp.
constexpr double instructions_for_any_case = 200e6;
constexpr double instructions_per_operation = 4;   // enough for warps of which one lane works
constexpr double instructions_per_element = 1024;  // enough for a block to each element
constexpr std::uint64_t higher_limits = 16;        // times the usual
constexpr std::uint64_t ranked_budget = 60'000'000;

constexpr double sampled_operations = 1 << 23;
constexpr double fewest_sampled = 256;
constexpr double most_sampled = 1 << 15;

std::uint64_t factor_for(Depth depth) { return depth == Depth::usual ? 1 : higher_limits; }

double elements_of(const Buffer& buffer) { return static_cast<double>(buffer.extent.rows * buffer.extent.columns); }

}  // namespace

Effort effort_for_whole(const Case& shape, Depth depth) {
  double elements = 0;
  for (int index = 0; index < shape.call.buffer_count(); ++index)
    elements = std::max(elements, elements_of(shape.call.buffer(index)));
  const double instructions =
      instructions_for_any_case + instructions_per_operation * shape.operations + instructions_per_element * elements;
  return {factor_for(depth) * static_cast<std::uint64_t>(instructions)};
}

Effort effort_for_ranked(const Case& shape, std::size_t count, Depth depth) {
  if (depth != Depth::thorough) return {.instructions = factor_for(depth) * ranked_budget / count, .may_sample = true};
  return {.instructions = effort_for_whole(shape, depth).instructions,
          .cores = static_cast<unsigned>(allowed_cores().size())};
}

std::size_t most_sampled_elements(const Case& shape) {
  if (shape.operations <= 0) return static_cast<std::size_t>(fewest_sampled);
  const double affordable = sampled_operations * elements_of(shape.call.output()) / shape.operations;
  return static_cast<std::size_t>(std::clamp(affordable, fewest_sampled, most_sampled));
}

}  // namespace warplab
