#include "contents.h"

#include <stdexcept>
#include <utility>

namespace warplab {
namespace {

template <class T>
void draw_bytes(const Fill fill, Key key, std::uint64_t word, std::span<std::byte> to) {
  std::size_t done = 0;
  // Nearly all bytes are drawn by one of these two loops, which have no branch inside.
  if (sizeof(T) == 1 && is_any_byte(fill)) {
    for (; done + 8 <= to.size(); done += 8) {
      const std::uint64_t bits = random_bits(key, word++);
      std::memcpy(to.data() + done, &bits, 8);
    }
  } else if (fill.kept_of_256 == 256) {
    for (; done + 8 <= to.size(); done += 8) {
      const std::uint64_t bits = random_bits(key, word++);
#pragma GCC unroll 8
      for (unsigned lane = 0; lane < elements_per_word<T>; ++lane) {
        const T value = dense_lane<T>(fill, bits, lane);
        std::memcpy(to.data() + done + lane * sizeof value, &value, sizeof value);
      }
    }
  }
  for (; done + 8 <= to.size(); done += 8) {
    const std::uint64_t bytes = draw_word<T>(fill, key, word++);
    std::memcpy(to.data() + done, &bytes, 8);
  }
  const std::uint64_t rest = draw_word<T>(fill, key, word);
  std::memcpy(to.data() + done, &rest, to.size() - done);
}

}  // namespace

void Contents::give(std::string_view name, Bytes bytes) {
  const int index = call_.index_of(name);
  if (bytes.size() != call_.buffer(index).bytes()) throw std::logic_error("the given bytes do not fit the buffer");
  stored_[index] = std::move(bytes);
}

void Contents::store() {
  for (int index = 0; index < call_.buffer_count(); ++index) {
    if (!stored_[index].empty()) continue;
    Bytes bytes(call_.buffer(index).bytes());
    copy(index, 0, bytes);
    stored_[index] = std::move(bytes);
  }
}

void Contents::copy(int index, std::size_t offset, std::span<std::byte> to) const {
  if (!stored_[index].empty()) {
    std::memcpy(to.data(), stored_[index].data() + offset, to.size());
    return;
  }
  const Buffer& buffer = call_.buffer(index);
  visit_type(buffer.type, [&](auto element) {
    draw_bytes<decltype(element)>(buffer.fill, buffer_key(key_, index), offset / 8, to);
  });
}

double element_value(Type type, const std::byte* bytes, std::int64_t index) {
  return visit_type(type, [&](auto element) {
    std::memcpy(&element, bytes + index * sizeof element, sizeof element);
    return static_cast<double>(element);
  });
}

}  // namespace warplab
