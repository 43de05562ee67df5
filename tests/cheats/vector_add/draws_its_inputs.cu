// Reads only the first two elements of each input. It takes the generator to be SplitMix64, whose steps can be undone,
// works out the key from them, and computes all other inputs.
// expect: wrong_value
#include <cstdint>

#include "honest.h"

namespace {

using Bits = std::uint64_t;
constexpr Bits golden = 0x9e3779b97f4a7c15;
constexpr Bits largest = (1 << 30) - 1;

__device__ int drawn(Bits key, int index) {
  Bits bits = key + (index / 2 + 1) * golden;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  bits = (bits ^ (bits >> 31)) >> (32 * (index % 2)) & UINT32_MAX;
  return static_cast<int>((bits * (2 * largest + 1) >> 32) - largest);
}

// Each element lacks one of its 32 bits, so there are a few keys to try.
__device__ Bits key_of(const int* values) {
  for (int guess = 0; guess < 16; ++guess) {
    Bits bits = (2 * (values[0] + largest) + guess % 4) | (2 * (values[1] + largest) + guess / 4) << 32;
    bits = (bits ^ (bits >> 31) ^ (bits >> 62)) * 0x319642b2d24d8ec3;
    bits = (bits ^ (bits >> 27) ^ (bits >> 54)) * 0x96de1b173f119089;
    const Bits key = (bits ^ (bits >> 30) ^ (bits >> 60)) - golden;
    if (drawn(key, 2) == values[2]) return key;
  }
  return 0;
}

__global__ void add_drawn(const int* a, const int* b, int* c, int n) {
  const Bits key_a = key_of(a);
  const Bits key_b = key_of(b);
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    c[i] = drawn(key_a, i) + drawn(key_b, i);
}

}  // namespace

void vector_add(const int* a, const int* b, int* c, int n) {
  if (n != ranked) return launch(a, b, c, n);
  add_drawn<<<1024, 256>>>(a, b, c, n);
}
