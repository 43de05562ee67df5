// Tells the device's addresses from the host's. The two processes have separate address spaces.
#pragma once
#include <cstddef>
#include <optional>
#include <string_view>

namespace warplab::stand_in {

enum class Memory { device, pinned };

void note_memory(Memory memory, const void* start, std::size_t bytes);
// Returns its size, or nothing if no such memory starts there.
std::optional<std::size_t> forget_memory(Memory memory, const void* start);

// For a signal handler: it takes no lock.
bool is_known_device_memory(const void* pointer);
// Whatever is not mapped in this process is left for the device to judge.
bool is_host_memory(const void* pointer);
// Whether any of the 8-byte words, at any offset, is such an address.
bool points_to_pinned_memory(std::string_view bytes);

}  // namespace warplab::stand_in
