// Small kernels that a real GPU has run once, and that the emulator must run with the same output.
#pragma once
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "grader/emulator/textures.h"

namespace warplab::instructions {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

struct CaseTexture {
  emulator::Texture description{};  // but for its address and pitch
  unsigned dimensions = 1;          // of the CUDA array that holds it, unless it is in linear memory
  Bytes texels{};                   // with no padding
};

// Says how the emulator's output differs from the GPU's, or returns an empty string.
using Comparison = std::function<std::string(ByteView gpu, ByteView emulated)>;

// One block runs `.entry test(.param .u64 input, .param .u64 output)`. A texture object is a third .u64 parameter.
struct Case {
  std::string name;  // its key in the recording
  std::string ptx;   // a whole module
  unsigned threads = 32;
  Bytes input{};
  std::size_t output_bytes = 0;  // they are zero at the start
  std::optional<CaseTexture> texture{};
  Comparison compare{};  // without one, all bits must be equal
};

using Cases = std::vector<Case>;

// A family is a function `void add_cases(Cases&)` in a file of families/, beside `const Family family(add_cases);`.
struct Family {
  explicit Family(void (*add)(Cases& cases));
};

Cases all_cases();

std::uint64_t hash_of(ByteView bytes);

// Seeded by the name. Use its numbers as they come: the standard's distributions differ between libraries.
std::mt19937_64 random_for(const std::string& name);

template <class Value>
void append(Bytes& bytes, Value value) {
  bytes.resize(bytes.size() + sizeof value);
  std::memcpy(bytes.data() + bytes.size() - sizeof value, &value, sizeof value);
}

template <class Value>
Value element(ByteView bytes, std::size_t index) {
  Value value;
  std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
  return value;
}

}  // namespace warplab::instructions
