// What a call's buffers hold before the call: drawn from a key, or given.
#pragma once
#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "call.h"

namespace warplab {

using Bytes = std::vector<std::byte>;

template <class T>
struct Elements {
  const std::byte* stored;  // null when each element is drawn on demand
  Fill fill;
  Key key;

  T operator[](std::int64_t index) const {
    if (stored == nullptr) return draw_element<T>(fill, key, index);
    T value;
    std::memcpy(&value, stored + index * sizeof(T), sizeof(T));
    return value;
  }

  // Elements `first`, `first + stride` and so on. Drawing many at once is several times faster than one by one.
  void read(std::int64_t first, std::int64_t stride, std::span<T> to) const;
  // With any padding.
  std::vector<T> all() const {
    std::vector<T> values(fill.length);
    read(0, 1, values);
    return values;
  }
};

// The sum of the elements before `end`. It takes no time if the fill has known sums.
template <class T>
std::int64_t sum_before(const Elements<T>& elements, std::int64_t end);

// How often each value occurs. It takes microseconds if the fill has known counts.
std::array<std::int64_t, 256> counts_of(const Elements<std::uint8_t>& bytes);

class Contents {
 public:
  Contents(const Call& call, Key key) : call_(call), key_(key) {}

  const Call& call() const { return call_; }
  Key key() const { return key_; }

  // The same contents, with another output being judged.
  Contents about(int output_index) const;

  // Puts the given bytes or elements in place of a buffer's drawn ones.
  void give(std::string_view name, Bytes bytes);
  template <class T>
  void give(std::string_view name, const std::vector<T>& elements) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(elements));
    give(name, Bytes(bytes.begin(), bytes.end()));
  }
  // Reads a buffer from a copy that someone else owns. It must outlive this object.
  void borrow(int index, const std::byte* bytes) { borrowed_.at(index) = bytes; }
  // Draws every buffer once, which pays when most elements will be read.
  void store();
  void store_inputs();

  template <class T>
  Elements<T> elements(std::string_view name) const {
    const int index = call_.index_of(name);
    return {bytes_of(index), call_.buffer(index).fill, buffer_key(key_, index)};
  }

  // Copies part of a buffer, from a byte offset that is a multiple of 8.
  void copy(int index, std::size_t offset, std::span<std::byte> to) const;

 private:
  void store_one(int index);
  // Null if they are drawn.
  const std::byte* bytes_of(int index) const { return stored_[index] ? stored_[index]->data() : borrowed_[index]; }

  Call call_;
  Key key_;
  std::array<std::shared_ptr<const Bytes>, max_buffers> stored_;
  std::array<const std::byte*, max_buffers> borrowed_{};
};

// Draws part of a buffer from its own key, from a byte offset that is a multiple of 8.
void draw_into(std::span<std::byte> to, const Buffer& buffer, Key key, std::size_t offset);

// Element number `index` of a buffer's bytes, whatever its type. A long double holds any of them exactly.
long double exact_value(Type type, const std::byte* bytes, std::int64_t index);
inline double element_value(Type type, const std::byte* bytes, std::int64_t index) {
  return static_cast<double>(exact_value(type, bytes, index));
}

}  // namespace warplab
