// Which bytes of an allocation or of shared memory have been written.
#pragma once
#include <cstdint>
#include <vector>

namespace warplab::emulator {

class Written {
 public:
  // All of it is written.
  Written() = default;
  // None of it is.
  explicit Written(std::uint64_t bytes, unsigned first_byte = 0) : bytes_(first_byte + bytes), missing_(bytes) {}

  bool complete() const { return missing_ == 0; }
  void add(std::uint64_t offset, std::uint64_t bytes);

  // These two are for up to 32 bytes, at a multiple of their number.
  bool lacks(std::uint32_t offset, unsigned bytes) const {
    return words_.empty() || (words_[offset / 64] & bits(offset, bytes)) == 0;
  }
  void add_aligned(std::uint32_t offset, unsigned bytes) {
    if (words_.empty()) words_.resize((bytes_ + 63) / 64);
    std::uint64_t& word = words_[offset / 64];
    const std::uint64_t fresh = bits(offset, bytes) & ~word;
    missing_ -= fresh == bits(offset, bytes) ? bytes : __builtin_popcountll(fresh);
    word |= fresh;
  }

 private:
  static std::uint64_t bits(std::uint32_t offset, unsigned bytes) { return ((1ULL << bytes) - 1) << offset % 64; }

  std::uint64_t bytes_ = 0;
  std::uint64_t missing_ = 0;
  std::vector<std::uint64_t> words_;  // a bit for each byte
};

}  // namespace warplab::emulator
