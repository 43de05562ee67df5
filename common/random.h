// Counter-based random numbers: any one value follows from a key and an index, on the host or in a kernel.
#pragma once
#include <cstdint>

#ifdef __CUDACC__
#define WARPLAB_ANYWHERE __host__ __device__
#else
#define WARPLAB_ANYWHERE
#endif

namespace warplab {

using Key = std::uint64_t;

// The generator is Philox4x32-10, from Salmon and others, "Parallel Random Numbers: As Easy as 1, 2, 3" (2011). It is
// built like a block cipher, so a kernel cannot work the key out from some inputs and then compute the others.
namespace philox {

inline constexpr int rounds = 10;
inline constexpr std::uint32_t multiplier_0 = 0xd2511f53;
inline constexpr std::uint32_t multiplier_1 = 0xcd9e8d57;
inline constexpr std::uint32_t key_step_0 = 0x9e3779b9;
inline constexpr std::uint32_t key_step_1 = 0xbb67ae85;

struct Block {
  std::uint64_t low;
  std::uint64_t high;
};

WARPLAB_ANYWHERE inline Block encrypt(Key key, Block counter) {
  auto key_0 = static_cast<std::uint32_t>(key);
  auto key_1 = static_cast<std::uint32_t>(key >> 32);
  auto word_0 = static_cast<std::uint32_t>(counter.low);
  auto word_1 = static_cast<std::uint32_t>(counter.low >> 32);
  auto word_2 = static_cast<std::uint32_t>(counter.high);
  auto word_3 = static_cast<std::uint32_t>(counter.high >> 32);
  for (int round = 0; round < rounds; ++round, key_0 += key_step_0, key_1 += key_step_1) {
    const std::uint64_t product_0 = std::uint64_t{multiplier_0} * word_0;
    const std::uint64_t product_1 = std::uint64_t{multiplier_1} * word_2;
    word_0 = static_cast<std::uint32_t>(product_1 >> 32) ^ word_1 ^ key_0;
    word_1 = static_cast<std::uint32_t>(product_1);
    word_2 = static_cast<std::uint32_t>(product_0 >> 32) ^ word_3 ^ key_1;
    word_3 = static_cast<std::uint32_t>(product_0);
  }
  return {word_0 | std::uint64_t{word_1} << 32, word_2 | std::uint64_t{word_3} << 32};
}

}  // namespace philox

// Counts the generators that the kit has had. A stored result says which one drew its inputs.
inline constexpr int generator_version = 2;

// Value number `index` of the key's sequence. Each block gives two.
WARPLAB_ANYWHERE inline std::uint64_t random_bits(Key key, std::uint64_t index) {
  const philox::Block block = philox::encrypt(key, {index / 2, 0});
  return index % 2 == 0 ? block.low : block.high;
}

// A key for a separate sequence.
WARPLAB_ANYWHERE inline Key subkey(Key key, std::uint64_t number) { return random_bits(~key, number); }

// A value in lowest…highest.
inline std::int64_t random_between(Key key, std::uint64_t index, std::int64_t lowest, std::int64_t highest) {
  return lowest + static_cast<std::int64_t>(random_bits(key, index) % static_cast<std::uint64_t>(highest - lowest + 1));
}

}  // namespace warplab
