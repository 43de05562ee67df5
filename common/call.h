// One call of a lab's function, as named buffers and scalars. It is plain data, so it can be sent to the runner.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "fill.h"

namespace warplab {

class Name {
 public:
  Name() = default;
  Name(const char* text) { std::string_view(text).copy(text_.data(), text_.size() - 1); }
  std::string_view view() const { return text_.data(); }

 private:
  std::array<char, 16> text_{};
};

struct Extent {
  std::int64_t rows = 1;
  std::int64_t columns = 1;
  std::int64_t pitch = columns;  // elements from one row to the next

  bool operator==(const Extent&) const = default;
};

struct Buffer {
  Name name;
  Type type = Type::u8;
  Extent extent;
  Fill fill;  // for the output, the garbage that it starts with

  std::size_t element_bytes() const {
    return visit_type(type, [](auto element) { return sizeof element; });
  }
  std::size_t bytes() const { return extent.rows * extent.pitch * element_bytes(); }
};

struct Scalar {
  Name name;
  std::array<std::int32_t, 25> values{};  // a small array passed by value counts as one scalar
};

inline constexpr int max_buffers = 6;

class Call {
 public:
  // The last buffer is the output.
  Call(std::initializer_list<Buffer> buffers = {}, std::initializer_list<Scalar> scalars = {}) {
    for (const Buffer& buffer : buffers) buffers_.at(buffer_count_++) = buffer;
    for (const Scalar& scalar : scalars) scalars_.at(scalar_count_++) = scalar;
  }

  int buffer_count() const { return buffer_count_; }
  int output_index() const { return buffer_count_ - 1; }
  const Buffer& buffer(int index) const { return buffers_.at(index); }
  const Buffer& output() const { return buffer(output_index()); }

  int index_of(std::string_view name) const {
    for (int index = 0; index < buffer_count_; ++index) {
      if (buffers_[index].name.view() == name) return index;
    }
    throw std::logic_error("the case has no buffer named " + std::string(name));
  }

  int scalar(std::string_view name, int element = 0) const {
    for (const Scalar& scalar : scalars_) {
      if (scalar.name.view() == name) return scalar.values.at(element);
    }
    throw std::logic_error("the case has no scalar named " + std::string(name));
  }

 private:
  std::array<Buffer, max_buffers> buffers_{};
  std::array<Scalar, 8> scalars_{};
  int buffer_count_ = 0;
  int scalar_count_ = 0;
};

// The key that buffer number `index` of a call is drawn from.
inline Key buffer_key(Key call_key, int index) { return subkey(call_key, index + 1); }

}  // namespace warplab
