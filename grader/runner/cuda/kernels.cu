#include <algorithm>

#include "grader/runner/cuda/kernels.h"

extern "C" __global__ void warplab_marker(warplab::Key* keys) {
  if (keys != nullptr) keys[threadIdx.x] = 0;
}

namespace warplab {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned words_per_thread = 8;  // they share the generator's round keys

unsigned blocks_for(std::size_t items) { return static_cast<unsigned>((items + threads - 1) / threads); }

__device__ std::size_t thread_number() { return std::size_t{blockIdx.x} * threads + threadIdx.x; }

__global__ void move_key(Key* from, Key* to) {
  to[threadIdx.x] = from[threadIdx.x];
  from[threadIdx.x] = 0;
}

template <class T, bool plain>
__global__ void draw_words(std::uint64_t* words, std::size_t count, Fill fill, const Key* key_cell) {
  const Key key = *key_cell;
  if (plain) {  // as they are already, but now the compiler knows
    fill.kept_of_256 = 256;
    fill.squarings = 0;
    fill.pattern = Pattern::independent;
  }
  constexpr unsigned unrolled = plain ? words_per_thread / 2 : 1;
#pragma unroll unrolled
  for (unsigned step = 0; step < words_per_thread / 2; ++step) {
    // Two neighbouring words come from one block of the generator, which the compiler then computes once.
    const std::size_t pair = (std::size_t{blockIdx.x} * (words_per_thread / 2) + step) * threads + threadIdx.x;
    const ulonglong2 both{draw_word<T>(fill, key, 2 * pair), draw_word<T>(fill, key, 2 * pair + 1)};
    if (2 * pair + 1 < count) reinterpret_cast<ulonglong2*>(words)[pair] = both;
    if (2 * pair + 1 == count) words[2 * pair] = both.x;
  }
}

__global__ void read_vectors(uint4* vectors, std::size_t count) {
  if (thread_number() >= count) return;
  const uint4 vector = vectors[thread_number()];
  // The memory holds zeros, but the compiler cannot know that, so it keeps the load.
  if ((vector.x & vector.y & vector.z & vector.w) != 0) vectors[0].x = 0;
}

// As a kernel's argument, they need no copy of their own.
struct Wanted {
  std::int64_t positions[samples_per_call];
};

__global__ void gather_elements(const std::uint8_t* buffer, std::size_t element_bytes, Wanted wanted,
                                std::uint64_t* values) {
  const std::uint8_t* const element = buffer + wanted.positions[threadIdx.x] * element_bytes;
  std::uint64_t value = 0;
  for (std::size_t at = 0; at < element_bytes; ++at) value |= std::uint64_t{element[at]} << 8 * at;
  values[threadIdx.x] = value;
}

}  // namespace

void move_keys(Key* from, Key* to) { move_key<<<1, max_buffers>>>(from, to); }

void draw_on_device(void* buffer, std::size_t bytes, Type type, const Fill& fill, const Key* key) {
  const std::size_t count = (bytes + 7) / 8;
  const bool plain = fill.kept_of_256 == 256 && fill.squarings == 0 && fill.pattern == Pattern::independent;
  visit_type(type, [&](auto element) {
    const auto draw = plain ? draw_words<decltype(element), true> : draw_words<decltype(element), false>;
    draw<<<blocks_for((count + words_per_thread - 1) / words_per_thread), threads>>>(
        static_cast<std::uint64_t*>(buffer), count, fill, key);
  });
}

void read_through(void* memory, std::size_t bytes) {
  const std::size_t count = bytes / sizeof(uint4);
  read_vectors<<<blocks_for(count), threads>>>(static_cast<uint4*>(memory), count);
}

void launch_marker(Key* keys) { warplab_marker<<<1, max_buffers>>>(keys); }

void gather(const void* buffer, std::size_t element_bytes, const Positions& positions, std::uint64_t* values) {
  Wanted wanted{};
  std::copy(positions.begin(), positions.end(), wanted.positions);
  gather_elements<<<1, samples_per_call>>>(static_cast<const std::uint8_t*>(buffer), element_bytes, wanted, values);
}

}  // namespace warplab
