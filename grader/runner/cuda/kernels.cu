#include "grader/runner/cuda/kernels.h"

namespace warplab {
namespace {

constexpr unsigned threads = 256;

unsigned blocks_for(std::size_t items) { return static_cast<unsigned>((items + threads - 1) / threads); }

__device__ std::size_t thread_number() { return std::size_t{blockIdx.x} * threads + threadIdx.x; }

template <class T>
__global__ void draw_words(std::uint64_t* words, std::size_t count, Fill fill, Key key) {
  const std::size_t word = thread_number();
  if (word < count) words[word] = draw_word<T>(fill, key, word);
}

__global__ void read_vectors(uint4* vectors, std::size_t count) {
  if (thread_number() >= count) return;
  const uint4 vector = vectors[thread_number()];
  // The memory holds zeros, but the compiler cannot know that, so it keeps the load.
  if ((vector.x & vector.y & vector.z & vector.w) != 0) vectors[0].x = 0;
}

__global__ void nothing() {}

template <class T>
__global__ void gather_elements(const T* buffer, const std::int64_t* positions, double* values) {
  values[threadIdx.x] = buffer[positions[threadIdx.x]];
}

}  // namespace

void draw_on_device(void* buffer, std::size_t bytes, Type type, const Fill& fill, Key key) {
  const std::size_t count = (bytes + 7) / 8;
  visit_type(type, [&](auto element) {
    draw_words<decltype(element)>
        <<<blocks_for(count), threads>>>(static_cast<std::uint64_t*>(buffer), count, fill, key);
  });
}

void read_through(void* memory, std::size_t bytes) {
  const std::size_t count = bytes / sizeof(uint4);
  read_vectors<<<blocks_for(count), threads>>>(static_cast<uint4*>(memory), count);
}

void launch_nothing() { nothing<<<1, 1>>>(); }

void gather(const void* buffer, Type type, const std::int64_t* positions, double* values, int count) {
  visit_type(type, [&](auto element) {
    gather_elements<<<1, count>>>(static_cast<const decltype(element)*>(buffer), positions, values);
  });
}

}  // namespace warplab
