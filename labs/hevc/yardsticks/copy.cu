// Ceiling: one copy that moves as many bytes as the transform reads and writes: 4 bytes a sample.
#include "device_copy.h"
#include "hevc.h"

void hevc_transform_add(const std::int16_t* /*coeffs*/, const std::uint8_t* /*pred*/, std::uint8_t* /*out*/, int size,
                        int blocks) {
  warplab::move_bytes(std::size_t{4} * size * size * blocks);
}
