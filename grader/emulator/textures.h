// A texture object, as the runtime has described it.
#pragma once
#include <array>
#include <cstdint>

#include "grader/emulator/warp.h"

namespace warplab::emulator {

struct Texture {
  // These have the runtime's numbers.
  enum class Channel : std::uint8_t { signed_integer, unsigned_integer, floating };
  enum class Addressing : std::uint8_t { wrap, clamp, mirror, border };

  std::uint64_t address = 0;              // of the texels, in global memory; an array is an allocation like any other
  std::array<std::uint64_t, 3> extent{};  // in texels; 1 in a dimension that it lacks
  std::uint64_t pitch = 0;                // bytes from row to row. A plane has extent[1] rows
  bool linear_memory = false;             // cudaResourceTypeLinear
  Channel channel = Channel::floating;
  unsigned channels = 1;
  unsigned channel_bytes = 4;
  std::array<Addressing, 3> addressing{};
  bool interpolates = false;
  bool normalized_coordinates = false;
  bool normalized_values = false;
  std::array<float, 4> border{};
};

// Null if no such object exists.
const Texture* texture_named(const Warp& warp, std::uint64_t handle);

}  // namespace warplab::emulator
