// The runner's own work on the GPU, all of it on the default stream and outside the timed call.
#pragma once
#include <cstddef>
#include <cstdint>

#include "common/fill.h"

namespace warplab {

// Writes whole 8-byte words, so up to 7 bytes past the end.
void draw_on_device(void* buffer, std::size_t bytes, Type type, const Fill& fill, Key key);

// Reads every byte, which pushes all else out of the caches. Writing would leave dirty lines for the call to evict.
void read_through(void* memory, std::size_t bytes);

void launch_nothing();

// values[i] = buffer[positions[i]]
void gather(const void* buffer, Type type, const std::int64_t* positions, double* values, int count);

}  // namespace warplab
