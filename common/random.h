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

// Value number `index` of the SplitMix64 sequence that starts at `key`.
WARPLAB_ANYWHERE inline std::uint64_t random_bits(Key key, std::uint64_t index) {
  std::uint64_t bits = key + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// A key for a separate sequence.
WARPLAB_ANYWHERE inline Key subkey(Key key, std::uint64_t number) { return random_bits(~key, number); }

// A value in lowest…highest.
inline std::int64_t random_between(Key key, std::uint64_t index, std::int64_t lowest, std::int64_t highest) {
  return lowest + static_cast<std::int64_t>(random_bits(key, index) % static_cast<std::uint64_t>(highest - lowest + 1));
}

}  // namespace warplab
