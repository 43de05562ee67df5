// One call of a lab's function, as named buffers and scalars. It is plain data, so it can be sent to the runner.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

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

// What the lab's function may do with a buffer. Scratch memory starts as garbage, and may be left holding anything.
enum class BufferKind : std::int32_t { input, output, both, scratch };

// Which part of the problem judges an output.
enum class Judge : std::int32_t { oracle, verify };

struct Buffer {
  Name name;
  Type type = Type::u8;
  Extent extent;
  Fill fill;  // for an output or scratch memory, the garbage that it starts with
  BufferKind kind = BufferKind::input;
  Judge judge = Judge::oracle;

  static Buffer input(Name name, Type type, Extent extent, Fill fill = {}) { return {name, type, extent, fill}; }
  static Buffer output(Name name, Type type, Extent extent, Judge judge = Judge::oracle) {
    return {name, type, extent, garbage(type), BufferKind::output, judge};
  }
  static Buffer both(Name name, Type type, Extent extent, Fill fill = {}, Judge judge = Judge::oracle) {
    return {name, type, extent, fill, BufferKind::both, judge};
  }
  static Buffer scratch(Name name, Type type, Extent extent) {
    return {name, type, extent, garbage(type), BufferKind::scratch};
  }

  bool is_input() const { return kind == BufferKind::input || kind == BufferKind::both; }
  bool is_output() const { return kind == BufferKind::output || kind == BufferKind::both; }
  bool has_oracle() const { return is_output() && judge == Judge::oracle; }

  std::size_t element_bytes() const {
    return visit_type(type, [](auto element) { return sizeof element; });
  }
  std::size_t bytes() const { return extent.rows * extent.pitch * element_bytes(); }

 private:
  static Fill garbage(Type type) { return is_floating(type) ? Fill::between(-60'000, -20'000) : Fill::any(); }
};

struct Scalar {
  Name name;
  std::array<std::int32_t, 25> values{};  // a small array passed by value counts as one scalar
  double real_value = 0;

  static Scalar real(Name name, double value) { return {name, {}, value}; }
};

inline constexpr int max_buffers = 8;
inline constexpr int max_scalars = 8;

class Call {
 public:
  // If no buffer is declared as an output, the last one is.
  Call(std::initializer_list<Buffer> buffers = {}, std::initializer_list<Scalar> scalars = {}) {
    if (buffers.size() > max_buffers || scalars.size() > max_scalars)
      throw std::logic_error("a case has at most 8 buffers and 8 scalars");
    for (const Buffer& buffer : buffers) {
      buffers_.at(buffer_count_) = buffer;
      buffers_.at(buffer_count_++).fill.length = buffer.extent.rows * buffer.extent.pitch;
    }
    for (const Scalar& scalar : scalars) scalars_.at(scalar_count_++) = scalar;
    if (buffer_count_ == 0) return;
    if (indices_where(&Buffer::is_output).empty()) buffers_.at(buffer_count_ - 1).kind = BufferKind::output;
    const std::vector<int> with_oracle = indices_where(&Buffer::has_oracle);
    output_index_ = (with_oracle.empty() ? indices_where(&Buffer::is_output) : with_oracle).front();
  }

  int buffer_count() const { return buffer_count_; }
  const Buffer& buffer(int index) const { return buffers_.at(index); }
  std::vector<int> indices_where(bool (Buffer::*holds)() const) const {
    std::vector<int> indices;
    for (int index = 0; index < buffer_count_; ++index) {
      if ((buffers_[index].*holds)()) indices.push_back(index);
    }
    return indices;
  }

  // The output that is being judged. Of several, it is the first that has an oracle, until `about` picks another.
  int output_index() const { return output_index_; }
  const Buffer& output() const { return buffer(output_index()); }
  Call about(int output_index) const {
    Call call = *this;
    call.output_index_ = output_index;
    return call;
  }

  // A given buffer cannot be drawn: its bytes come from the judge.
  void mark_as_given(int index) { buffers_.at(index).fill.pattern = Pattern::given; }
  bool is_given(int index) const { return buffer(index).fill.pattern == Pattern::given; }
  bool has_given_buffers() const {
    for (int index = 0; index < buffer_count_; ++index) {
      if (is_given(index)) return true;
    }
    return false;
  }
  // All that the lab's function needs.
  Call without_fills() const {
    Call call = *this;
    for (Buffer& buffer : call.buffers_) buffer.fill = {};
    return call;
  }

  int index_of(std::string_view name) const {
    for (int index = 0; index < buffer_count_; ++index) {
      if (buffers_[index].name.view() == name) return index;
    }
    throw std::logic_error("the case has no buffer named " + std::string(name));
  }

  int scalar(std::string_view name, int element = 0) const { return scalar_named(name).values.at(element); }
  double real(std::string_view name) const { return scalar_named(name).real_value; }

 private:
  const Scalar& scalar_named(std::string_view name) const {
    for (const Scalar& scalar : scalars_) {
      if (scalar.name.view() == name) return scalar;
    }
    throw std::logic_error("the case has no scalar named " + std::string(name));
  }

  std::array<Buffer, max_buffers> buffers_{};
  std::array<Scalar, max_scalars> scalars_{};
  int buffer_count_ = 0;
  int scalar_count_ = 0;
  int output_index_ = 0;
};

// The key that buffer number `index` of a call is drawn from.
inline Key buffer_key(Key call_key, int index) { return subkey(call_key, index + 1); }

}  // namespace warplab
