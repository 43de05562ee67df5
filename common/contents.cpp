#include "contents.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "random_blocks.h"

namespace warplab {
namespace {

constexpr std::size_t batch_blocks = 264;  // a page of words, and one more for an odd start, in whole vectors
constexpr std::size_t batch_words = 512;

// An element's bits lie where the element will, on a little-endian processor. A loop of fixed length is vectorised.
template <class T>
void share_out(const Fill fill, const std::byte* random, std::span<std::byte> to) {
  using Bits = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(T) == 2, std::uint16_t, std::uint32_t>>;
  std::array<Bits, 256 / sizeof(T)> bits{};
  std::array<T, bits.size()> values;
  for (std::size_t done = 0; done < to.size(); done += sizeof bits) {
    const std::size_t bytes = std::min(sizeof bits, to.size() - done);
    std::memcpy(bits.data(), random + done, bytes);
    for (std::size_t at = 0; at < bits.size(); ++at) values[at] = dense_lane<T>(fill, bits[at], 0);
    std::memcpy(to.data() + done, values.data(), bytes);
  }
}

// Up to `batch_words` whole words of a fill that keeps every element.
template <class T>
void draw_batch(const Fill& fill, Key key, std::uint64_t word, std::span<std::byte> to) {
  std::array<std::uint64_t, batch_blocks> numbers;
  std::array<philox::Block, batch_blocks> blocks;
  const std::size_t count = to.size() == 8 * batch_words ? batch_blocks : to.size() / 16 + 1;
  std::iota(numbers.begin(), numbers.begin() + count, word / 2);
  draw_blocks(key, std::span(numbers).first(count), std::span(blocks).first(count));
  const std::byte* const random = reinterpret_cast<const std::byte*>(blocks.data()) + 8 * (word % 2);
  if (sizeof(T) == 1 && is_any_byte(fill)) {
    std::memcpy(to.data(), random, to.size());
  } else {
    share_out<T>(fill, random, to);
  }
}

template <class T>
void draw_bytes(const Fill& fill, Key key, std::uint64_t word, std::span<std::byte> to) {
  while (!to.empty()) {
    const bool in_batches = fill.kept_of_256 == 256 && to.size() >= 8;
    const std::size_t bytes =
        in_batches ? 8 * std::min(to.size() / 8, batch_words) : std::min<std::size_t>(to.size(), 8);
    if (in_batches) {
      draw_batch<T>(fill, key, word, to.first(bytes));
    } else {
      const std::uint64_t drawn = draw_word<T>(fill, key, word);
      std::memcpy(to.data(), &drawn, bytes);
    }
    word += bytes / 8;
    to = to.subspan(bytes);
  }
}

}  // namespace

template <class T>
void Elements<T>::read(std::int64_t first, std::int64_t stride, std::span<T> to) const {
  constexpr std::size_t per_word = elements_per_word<T>;
  if (stored != nullptr || fill.kept_of_256 < 256) {
    for (std::size_t at = 0; at < to.size(); ++at) to[at] = (*this)[first + static_cast<std::int64_t>(at) * stride];
    return;
  }
  if (stride == 1 && first % per_word == 0)
    return draw_bytes<T>(fill, key, first / per_word, std::as_writable_bytes(to));
  std::array<std::uint64_t, batch_blocks> numbers;
  std::array<philox::Block, batch_blocks> blocks;
  for (std::size_t done = 0; done < to.size(); done += batch_blocks) {
    const std::size_t count = std::min(batch_blocks, to.size() - done);
    const auto index = [&](std::size_t at) -> std::uint64_t { return first + (done + at) * stride; };
    for (std::size_t at = 0; at < count; ++at) numbers[at] = index(at) / per_word / 2;
    draw_blocks(key, std::span(numbers).first(count), std::span(blocks).first(count));
    for (std::size_t at = 0; at < count; ++at)
      to[done + at] =
          dense_lane<T>(fill, index(at) / per_word % 2 == 0 ? blocks[at].low : blocks[at].high, index(at) % per_word);
  }
}

template struct Elements<std::uint8_t>;
template struct Elements<std::int16_t>;
template struct Elements<std::int32_t>;
template struct Elements<float>;

void Contents::give(std::string_view name, Bytes bytes) {
  const int index = call_.index_of(name);
  if (bytes.size() != call_.buffer(index).bytes()) throw std::logic_error("the given bytes do not fit the buffer");
  stored_[index] = std::move(bytes);
}

void Contents::store() { store_first(call_.buffer_count()); }

void Contents::store_inputs() { store_first(call_.output_index()); }

void Contents::store_first(int count) {
  for (int index = 0; index < count; ++index) {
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
