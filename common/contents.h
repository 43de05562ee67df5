// What a call's buffers hold before the call: drawn from a key, or given.
#pragma once
#include <array>
#include <cstddef>
#include <cstring>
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
};

class Contents {
 public:
  Contents(const Call& call, Key key) : call_(call), key_(key) {}

  const Call& call() const { return call_; }
  Key key() const { return key_; }

  // Puts the given bytes in place of a buffer's drawn ones.
  void give(std::string_view name, Bytes bytes);
  // Draws every buffer once, which pays when most elements will be read.
  void store();
  void store_inputs();

  template <class T>
  Elements<T> elements(std::string_view name) const {
    const int index = call_.index_of(name);
    return {stored_[index].empty() ? nullptr : stored_[index].data(), call_.buffer(index).fill,
            buffer_key(key_, index)};
  }

  // Copies part of a buffer, from a byte offset that is a multiple of 8.
  void copy(int index, std::size_t offset, std::span<std::byte> to) const;

 private:
  void store_first(int count);

  Call call_;
  Key key_;
  std::array<Bytes, max_buffers> stored_;
};

// Element number `index` of a buffer's bytes, whatever its type.
double element_value(Type type, const std::byte* bytes, std::int64_t index);

}  // namespace warplab
