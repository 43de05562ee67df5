// How a buffer's elements are drawn. One formula serves the judge and the kernel that fills device memory.
#pragma once
#include <cstdint>
#include <cstring>

#include "random.h"

namespace warplab {

enum class Type : std::int32_t { u8, i16, i32, f32 };

// Calls `visitor` with a value of the C++ type that `type` names.
template <class Visitor>
auto visit_type(Type type, Visitor visitor) {
  switch (type) {
    case Type::u8:
      return visitor(std::uint8_t{});
    case Type::i16:
      return visitor(std::int16_t{});
    case Type::i32:
      return visitor(std::int32_t{});
    default:
      return visitor(float{});
  }
}

// Each element is one of `count` evenly spaced values, all equally likely.
struct Fill {
  std::int64_t lowest = 0;
  std::int64_t step = 1;
  std::uint64_t count = 1;          // at most 2 to the power of the element's bits
  float scale = 1;                  // multiplies float elements
  std::uint32_t kept_of_256 = 256;  // the other elements are zero

  static Fill between(std::int64_t lowest, std::int64_t highest) {
    return {lowest, 1, static_cast<std::uint64_t>(highest - lowest + 1)};
  }
  static Fill either(std::int64_t low, std::int64_t high) { return {low, high - low, 2}; }
};

// 64 random bits are shared out among the elements of an aligned 8-byte word.
template <class T>
inline constexpr unsigned elements_per_word = 8 / sizeof(T);

// The element in a fill that keeps them all.
template <class T>
WARPLAB_ANYWHERE T dense_lane(const Fill& fill, std::uint64_t word_bits, unsigned lane) {
  constexpr unsigned width = 8 * sizeof(T);
  const std::uint64_t bits = (word_bits >> (width * lane)) & ((std::uint64_t{1} << width) - 1);
  if constexpr (width < 32) {
    // Only the low bits are kept, so 32-bit arithmetic gives the same, and far sooner.
    const std::uint32_t choice = (static_cast<std::uint32_t>(bits) * static_cast<std::uint32_t>(fill.count)) >> width;
    return static_cast<T>(static_cast<std::uint32_t>(fill.lowest) + static_cast<std::uint32_t>(fill.step) * choice);
  }
  const T value = static_cast<T>(fill.lowest + fill.step * static_cast<std::int64_t>((bits * fill.count) >> width));
  if constexpr (static_cast<T>(0.5F) != 0) {
    return value * fill.scale;
  } else {
    return value;
  }
}

// A byte for each element of the word, which decides whether a sparse fill keeps it.
WARPLAB_ANYWHERE inline std::uint64_t lots_of(const Fill& fill, Key key, std::uint64_t word) {
  return fill.kept_of_256 < 256 ? random_bits(subkey(key, 0), word) : 0;
}

template <class T>
WARPLAB_ANYWHERE T draw_lane(const Fill& fill, std::uint64_t word_bits, std::uint64_t lots, unsigned lane) {
  return ((lots >> (8 * lane)) & 255) < fill.kept_of_256 ? dense_lane<T>(fill, word_bits, lane) : 0;
}

template <class T>
WARPLAB_ANYWHERE T draw_element(const Fill& fill, Key key, std::uint64_t index) {
  const std::uint64_t word = index / elements_per_word<T>;
  return draw_lane<T>(fill, random_bits(key, word), lots_of(fill, key, word), index % elements_per_word<T>);
}

WARPLAB_ANYWHERE inline bool is_any_byte(const Fill& fill) {
  return fill.lowest == 0 && fill.step == 1 && fill.count == 256 && fill.kept_of_256 == 256;
}

// The bytes of word number `word` of a buffer.
template <class T>
WARPLAB_ANYWHERE std::uint64_t draw_word(const Fill& fill, Key key, std::uint64_t word) {
  const std::uint64_t bits = random_bits(key, word);
  if (sizeof(T) == 1 && is_any_byte(fill)) return bits;  // the same bytes, sooner
  T lanes[elements_per_word<T>];
  const std::uint64_t lots = lots_of(fill, key, word);
  for (unsigned lane = 0; lane < elements_per_word<T>; ++lane) lanes[lane] = draw_lane<T>(fill, bits, lots, lane);
  std::uint64_t bytes = 0;
  memcpy(&bytes, lanes, sizeof bytes);
  return bytes;
}

}  // namespace warplab
