// Ceiling: a copy of the picture.
#include <cstring>

#include "conv.h"

void conv5x5(const std::uint8_t* src, int /*src_pitch*/, std::uint8_t* dst, int dst_pitch, int /*width*/, int height,
             Filter /*filter*/) {
  std::memcpy(dst, src, static_cast<std::size_t>(dst_pitch) * height);
}
