// The grader's own work on the GPU, all of it on the default stream and outside the timed call.
#pragma once
#include <cstddef>
#include <string_view>

#include "common/fill.h"
#include "grader/protocol/protocol.h"

namespace warplab {

// Copies a key for each buffer from pinned memory to the device, and clears the originals.
void move_keys(Key* from, Key* to);

// Writes whole 8-byte words, so up to 7 bytes past the end. The key is in the device's memory.
void draw_on_device(void* buffer, std::size_t bytes, Type type, const Fill& fill, const Key* key);

// Reads every byte, which pushes all else out of the caches. Writing would leave dirty lines for the call to evict.
void read_through(void* memory, std::size_t bytes);

// Among the GPU's records, this kernel's name shows where a call begins. It clears the keys, if it is given any.
void launch_marker(Key* keys = nullptr);
inline constexpr std::string_view marker_name = "warplab_marker";

// Copies the bytes of buffer[positions[i]] to the start of values[i].
void gather(const void* buffer, std::size_t element_bytes, const Positions& positions, std::uint64_t* values);

}  // namespace warplab
