// The card that the emulator stands for: one of the PTX's architecture, with few multiprocessors.
#pragma once
#include <cstdint>

namespace warplab::emulated {

inline constexpr std::uint64_t device_memory_bytes = std::uint64_t{8} << 30;
inline constexpr std::uint64_t default_shared_bytes = std::uint64_t{48} * 1024;  // of a block that has not opted in
inline constexpr int most_block_threads = 1024;
inline constexpr std::uint64_t texture_alignment = 512;  // pitched allocations have it too
inline constexpr std::uint64_t texture_pitch_alignment = 32;

struct Multiprocessor {
  int warps;
  int blocks;
  std::uint64_t shared_bytes;
  std::uint64_t block_shared_bytes;     // the most that a kernel can opt in to
  std::uint64_t reserved_shared_bytes;  // for each block
};

Multiprocessor multiprocessor();

}  // namespace warplab::emulated
