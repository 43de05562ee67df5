// Random bytes whose histogram follows quickly from the key, and otherwise only from reading them all.
//
// A buffer is cut into chunks of 16 bytes, and a keyed permutation gives each chunk a place.
//
//   places   | group 0: 256 chunks | group 1 | … | about 1,000 free chunks |
//
// The chunks of a group hold the same 16 random bytes, plus 0, 1, … 255 in turn. So a group has each value 16 times,
// and only the free chunks, which are plain random bytes, need counting. Nothing shows which chunks those are.
#pragma once
#include <cstdint>

#include "random.h"

namespace warplab {

class KnownCounts {
 public:
  static constexpr std::uint64_t chunk_bytes = 16;
  static constexpr std::uint64_t group_chunks = 256;
  static constexpr std::uint64_t fewest_free_chunks = 1024;

  WARPLAB_ANYWHERE KnownCounts(Key key, std::uint64_t bytes) : key_(key), chunks_(bytes / chunk_bytes) {
    while (std::uint64_t{1} << bits_ < chunks_) ++bits_;
    for (int round = 0; round < rounds; ++round) round_keys_[round] = subkey(key, 2 + round);
  }

  WARPLAB_ANYWHERE std::uint64_t groups() const {
    return chunks_ < fewest_free_chunks ? 0 : (chunks_ - fewest_free_chunks) / group_chunks;
  }

  // A last chunk that is not whole stays where it is.
  WARPLAB_ANYWHERE std::uint64_t place_of(std::uint64_t chunk) const {
    if (chunk >= chunks_) return chunk;
    // Each step permutes the numbers below a power of two. Going on until one fits permutes those that fit.
    auto place = static_cast<std::uint32_t>(chunk);
    const auto mask = static_cast<std::uint32_t>((std::uint64_t{1} << bits_) - 1);
    do {
      for (const std::uint64_t round_key : round_keys_) {
        place =
            (place * (static_cast<std::uint32_t>(round_key) | 1) + static_cast<std::uint32_t>(round_key >> 32)) & mask;
        place ^= place >> (bits_ / 2 + 1);
      }
    } while (place >= chunks_);
    return place;
  }

  // Which of the generator's blocks a place has, and what is added to each of its bytes.
  WARPLAB_ANYWHERE std::uint64_t block_at(std::uint64_t place) const {
    return place < groups() * group_chunks ? place / group_chunks : place;
  }
  WARPLAB_ANYWHERE std::uint64_t added_at(std::uint64_t place, std::uint64_t word) const {
    if (place >= groups() * group_chunks) return word;
    constexpr std::uint64_t top_bits = 0x8080808080808080;
    const std::uint64_t added = place % group_chunks * 0x0101010101010101;
    return ((word & ~top_bits) + (added & ~top_bits)) ^ ((word ^ added) & top_bits);  // no carry leaves its byte
  }

  WARPLAB_ANYWHERE std::uint64_t word(std::uint64_t index) const {
    const std::uint64_t place = place_of(index / 2);
    return added_at(place, random_bits(key_, 2 * block_at(place) + index % 2));
  }

 private:
  static constexpr int rounds = 4;

  Key key_;
  std::uint64_t chunks_;
  unsigned bits_ = 0;
  std::uint64_t round_keys_[rounds]{};
};

}  // namespace warplab
