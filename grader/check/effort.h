// How much the emulator runs of a case. Its limits count instructions, so a busy machine changes no verdict.
#pragma once
#include <cstddef>

#include "common/problem.h"
#include "grader/protocol/protocol.h"

namespace warplab {

enum class Depth {
  usual,
  thorough,  // the ranked size is run whole, and all limits are higher
  debugging  // they are higher too, since the code is not optimised
};

// Every block runs. The limit leaves room for a file that is many times slower than a plain one.
Effort effort_for_whole(const Case& shape, Depth depth = Depth::usual);

// For one of a lab's `count` ranked cases. Usually they share a budget of about half a second, and are sampled if
// they need more.
Effort effort_for_ranked(const Case& shape, std::size_t count, Depth depth);

// How many of the elements that sampled blocks have written are compared, so that it takes about a tenth of a second.
std::size_t most_sampled_elements(const Case& shape);

}  // namespace warplab
