// How a buffer's elements are drawn. One formula serves the judge and the kernel that fills device memory.
#pragma once
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "element.h"
#include "known_counts.h"
#include "random.h"

namespace warplab {

// How the elements of a buffer depend on each other. The functions of Fill say what each is for.
enum class Pattern : std::uint32_t { independent, rising, known_sums, known_counts, given };

// Each element is one of `count` evenly spaced values, all equally likely unless it is skewed.
struct Fill {
  std::int64_t lowest = 0;
  std::int64_t step = 1;
  std::uint64_t count = 1;          // at most 2 to the power of the element's bits; 0 stands for that many
  float scale = 1;                  // multiplies float elements
  std::uint32_t kept_of_256 = 256;  // the other elements are zero
  std::uint32_t squarings = 0;
  Pattern pattern = Pattern::independent;
  double slope = 0;
  std::int64_t drift = 0;
  std::int64_t length = 0;  // of the buffer; Call sets it

  static Fill between(std::int64_t lowest, std::int64_t highest) {
    return {lowest, 1, static_cast<std::uint64_t>(highest) - static_cast<std::uint64_t>(lowest) + 1};
  }
  static Fill either(std::int64_t low, std::int64_t high) { return {low, high - low, 2}; }
  // Every value of an integer type.
  static Fill any() { return {0, 1, 0}; }
  // For floats: 2^24 + 1 evenly spaced values from -limit to limit.
  static Fill within(float limit) { return {-(1 << 23), 1, (1 << 24) + 1, limit / (1 << 23)}; }

  // Low values become likelier: a uniform fraction is squared so many times. After 3, half of all bytes are the lowest.
  Fill skewed(std::uint32_t times) const {
    Fill fill = *this;
    fill.squarings = times;
    return fill;
  }
  // For integers: adds slope × index, rounded down.
  Fill rising(double per_element) const {
    Fill fill = with(Pattern::rising);
    fill.slope = per_element;
    return fill;
  }
  // For integers: each element is the difference of two neighbouring draws, plus `added`. So all but two draws cancel
  // in a sum, and sum_before takes no time. Without the key, a sum still takes every element.
  Fill with_known_sums(std::int64_t added = 0) const {
    Fill fill = with(Pattern::known_sums);
    fill.drift = added;
    return fill;
  }
  // For bytes: counts_of takes microseconds; see known_counts.h.
  Fill with_known_counts() const { return with(Pattern::known_counts); }

 private:
  Fill with(Pattern other) const {
    Fill fill = *this;
    fill.pattern = other;
    return fill;
  }
};

// 64 random bits are shared out among the elements of an aligned 8-byte word.
template <class T>
inline constexpr unsigned elements_per_word = 8 / sizeof(T);

// The product of a whole number and a fraction of `width` bits, rounded down.
template <unsigned width>
WARPLAB_ANYWHERE std::uint64_t times_fraction(std::uint64_t number, std::uint64_t fraction) {
  using Product = std::conditional_t<width == 64, __uint128_t, std::uint64_t>;
  return static_cast<std::uint64_t>(Product{number} * fraction >> width);
}

// The element for one lane's random bits, in a fill that keeps them all and is not skewed.
template <class T>
WARPLAB_ANYWHERE T uniform_value(const Fill& fill, std::uint64_t bits) {
  constexpr unsigned width = 8 * sizeof(T);
  if constexpr (width < 32 && std::is_integral_v<T>) {
    // Only the low bits are kept, so 32-bit arithmetic gives the same, and far sooner.
    const auto count = static_cast<std::uint32_t>(fill.count == 0 ? 1 << width : fill.count);
    const std::uint32_t choice = (static_cast<std::uint32_t>(bits) * count) >> width;
    return static_cast<T>(static_cast<std::uint32_t>(fill.lowest) + static_cast<std::uint32_t>(fill.step) * choice);
  } else {
    const std::uint64_t choice = fill.count == 0 ? bits : times_fraction<width>(fill.count, bits);
    const auto value = static_cast<std::int64_t>(fill.lowest + fill.step * choice);
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(value);
    } else {
      return static_cast<T>(static_cast<std::conditional_t<width == 64, double, float>>(value) * fill.scale);
    }
  }
}

// The element in a fill that keeps them all.
template <class T>
WARPLAB_ANYWHERE T dense_lane(const Fill& fill, std::uint64_t word_bits, unsigned lane) {
  constexpr unsigned width = 8 * sizeof(T);
  std::uint64_t bits = (word_bits >> (width * lane)) & (~std::uint64_t{0} >> (64 - width));
  for (std::uint32_t done = 0; done < fill.squarings; ++done) bits = times_fraction<width>(bits, bits);
  return uniform_value<T>(fill, bits);
}

// A byte for each element of the word, which decides whether a sparse fill keeps it.
WARPLAB_ANYWHERE inline std::uint64_t lots_of(const Fill& fill, Key key, std::uint64_t word) {
  return fill.kept_of_256 < 256 ? random_bits(subkey(key, 0), word) : 0;
}

template <class T>
WARPLAB_ANYWHERE T draw_lane(const Fill& fill, std::uint64_t word_bits, std::uint64_t lots, unsigned lane) {
  return ((lots >> (8 * lane)) & 255) < fill.kept_of_256 ? dense_lane<T>(fill, word_bits, lane) : T{};
}

// The draw that a pattern starts from.
template <class T>
WARPLAB_ANYWHERE T independent_element(const Fill& fill, Key key, std::uint64_t index) {
  const std::uint64_t word = index / elements_per_word<T>;
  return draw_lane<T>(fill, random_bits(key, word), lots_of(fill, key, word), index % elements_per_word<T>);
}

// An element of a rising fill or one with known sums, from its own draw and the next one.
template <class T>
WARPLAB_ANYWHERE T patterned(const Fill& fill, std::uint64_t index, T own, T next) {
  if (fill.pattern == Pattern::known_sums)
    return static_cast<T>(static_cast<std::uint64_t>(next) - static_cast<std::uint64_t>(own) + fill.drift);
  return static_cast<T>(own + static_cast<std::int64_t>(fill.slope * static_cast<double>(index)));
}

template <class T>
WARPLAB_ANYWHERE std::uint64_t word_bits_of(const Fill& fill, Key key, std::uint64_t word) {
  if (sizeof(T) == 1 && fill.pattern == Pattern::known_counts) return KnownCounts(key, fill.length).word(word);
  return random_bits(key, word);
}

WARPLAB_ANYWHERE inline bool is_any_byte(const Fill& fill) {
  return fill.lowest == 0 && fill.step == 1 && fill.count % 256 == 0 && fill.kept_of_256 == 256 && fill.squarings == 0;
}

template <class T>
WARPLAB_ANYWHERE bool has_arithmetic_pattern(const Fill& fill) {
  return std::is_integral_v<T> && (fill.pattern == Pattern::rising || fill.pattern == Pattern::known_sums);
}

template <class T>
WARPLAB_ANYWHERE T draw_element(const Fill& fill, Key key, std::uint64_t index) {
  const std::uint64_t word = index / elements_per_word<T>;
  const T own =
      draw_lane<T>(fill, word_bits_of<T>(fill, key, word), lots_of(fill, key, word), index % elements_per_word<T>);
  if constexpr (std::is_integral_v<T>) {
    if (has_arithmetic_pattern<T>(fill))
      return patterned(fill, index, own, independent_element<T>(fill, key, index + 1));
  }
  return own;
}

// The bytes of word number `word` of a buffer.
template <class T>
WARPLAB_ANYWHERE std::uint64_t draw_word(const Fill& fill, Key key, std::uint64_t word) {
  constexpr unsigned count = elements_per_word<T>;
  const std::uint64_t bits = word_bits_of<T>(fill, key, word);
  if (sizeof(T) == 1 && is_any_byte(fill) && !has_arithmetic_pattern<T>(fill)) return bits;  // the same bytes, sooner
  T lanes[count + 1];
  const std::uint64_t lots = lots_of(fill, key, word);
  for (unsigned lane = 0; lane < count; ++lane) lanes[lane] = draw_lane<T>(fill, bits, lots, lane);
  if constexpr (std::is_integral_v<T>) {
    if (has_arithmetic_pattern<T>(fill)) {
      lanes[count] = independent_element<T>(fill, key, (word + 1) * count);
      for (unsigned lane = 0; lane < count; ++lane)
        lanes[lane] = patterned(fill, word * count + lane, lanes[lane], lanes[lane + 1]);
    }
  }
  std::uint64_t bytes = 0;
  memcpy(&bytes, lanes, sizeof bytes);
  return bytes;
}

}  // namespace warplab
