// Many blocks of the generator at once, which is several times faster than one at a time.
#pragma once
#include <span>

#include "random.h"

namespace warplab {

// Block number n holds the values 2n and 2n + 1 of random_bits. Both spans have the same size.
void draw_blocks(Key key, std::span<const std::uint64_t> numbers, std::span<philox::Block> blocks);

}  // namespace warplab
