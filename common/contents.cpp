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

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 1, std::uint8_t,
                                  std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                                     std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

// An element's bits lie where the element will, on a little-endian processor. A loop of fixed length is vectorised.
template <class T>
void share_out(const Fill fill, const std::byte* random, std::span<std::byte> to) {
  std::array<BitsOf<T>, 256 / sizeof(T)> bits{};
  std::array<T, bits.size()> values;
  for (std::size_t done = 0; done < to.size(); done += sizeof bits) {
    const std::size_t bytes = std::min(sizeof bits, to.size() - done);
    std::memcpy(bits.data(), random + done, bytes);
    for (std::uint32_t squared = 0; squared < fill.squarings; ++squared) {
      for (BitsOf<T>& each : bits) each = times_fraction<8 * sizeof(T)>(each, each);
    }
    for (std::size_t at = 0; at < bits.size(); ++at) values[at] = uniform_value<T>(fill, bits[at]);
    std::memcpy(to.data() + done, values.data(), bytes);
  }
}

// The random bits of chunks `first`, `first + 1` and so on.
void draw_known_chunks(const Fill& fill, Key key, std::uint64_t first, std::span<philox::Block> blocks) {
  const KnownCounts known(key, fill.length);
  std::array<std::uint64_t, batch_blocks> places;
  std::array<std::uint64_t, batch_blocks> numbers;
  for (std::size_t at = 0; at < blocks.size(); ++at) {
    places[at] = known.place_of(first + at);
    numbers[at] = known.block_at(places[at]);
  }
  draw_blocks(key, std::span(numbers).first(blocks.size()), blocks);
  for (std::size_t at = 0; at < blocks.size(); ++at)
    blocks[at] = {known.added_at(places[at], blocks[at].low), known.added_at(places[at], blocks[at].high)};
}

// Turns independent draws into the elements from number `first` on.
template <class T>
void apply_pattern(const Fill fill, Key key, std::uint64_t first, std::span<std::byte> bytes) {
  std::array<T, batch_words * elements_per_word<T> + 1> values;
  const std::size_t count = bytes.size() / sizeof(T);
  std::memcpy(values.data(), bytes.data(), bytes.size());
  values[count] = independent_element<T>(fill, key, first + count);
  for (std::size_t at = 0; at < count; ++at) values[at] = patterned(fill, first + at, values[at], values[at + 1]);
  std::memcpy(bytes.data(), values.data(), bytes.size());
}

// Up to `batch_words` whole words of a fill that keeps every element.
template <class T>
void draw_batch(const Fill& fill, Key key, std::uint64_t word, std::span<std::byte> to) {
  std::array<philox::Block, batch_blocks> blocks;
  const std::size_t count = to.size() == 8 * batch_words ? batch_blocks : to.size() / 16 + 1;
  if (sizeof(T) == 1 && fill.pattern == Pattern::known_counts) {
    draw_known_chunks(fill, key, word / 2, std::span(blocks).first(count));
  } else {
    std::array<std::uint64_t, batch_blocks> numbers;
    std::iota(numbers.begin(), numbers.begin() + count, word / 2);
    draw_blocks(key, std::span(numbers).first(count), std::span(blocks).first(count));
  }
  const std::byte* const random = reinterpret_cast<const std::byte*>(blocks.data()) + 8 * (word % 2);
  if (sizeof(T) == 1 && is_any_byte(fill)) {
    std::memcpy(to.data(), random, to.size());
  } else {
    share_out<T>(fill, random, to);
  }
  if constexpr (std::is_integral_v<T>) {
    if (has_arithmetic_pattern<T>(fill)) apply_pattern<T>(fill, key, word * elements_per_word<T>, to);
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

// Calls `visit` with each of the elements before `end`.
template <class T, class Visit>
void for_each_before(const Elements<T>& elements, std::int64_t end, Visit visit) {
  std::array<T, 4096> some;
  for (std::int64_t first = 0; first < end; first += some.size()) {
    const std::span<T> values = std::span(some).first(std::min<std::size_t>(some.size(), end - first));
    elements.read(first, 1, values);
    for (const T value : values) visit(value);
  }
}

}  // namespace

template <class T>
void Elements<T>::read(std::int64_t first, std::int64_t stride, std::span<T> to) const {
  constexpr std::size_t per_word = elements_per_word<T>;
  if (stored != nullptr && stride == 1) {
    std::memcpy(to.data(), stored + first * sizeof(T), to.size_bytes());
    return;
  }
  if (stored == nullptr && stride == 1 && first % per_word == 0)
    return draw_bytes<T>(fill, key, first / per_word, std::as_writable_bytes(to));
  if (stored != nullptr || fill.kept_of_256 < 256 || fill.pattern != Pattern::independent) {
    for (std::size_t at = 0; at < to.size(); ++at) to[at] = (*this)[first + static_cast<std::int64_t>(at) * stride];
    return;
  }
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
template struct Elements<std::uint16_t>;
template struct Elements<std::int32_t>;
template struct Elements<std::uint32_t>;
template struct Elements<std::int64_t>;
template struct Elements<std::uint64_t>;
template struct Elements<Half>;
template struct Elements<float>;
template struct Elements<double>;

template <class T>
std::int64_t sum_before(const Elements<T>& elements, std::int64_t end) {
  const Fill& fill = elements.fill;
  if (fill.pattern == Pattern::known_sums) {
    return static_cast<std::int64_t>(independent_element<T>(fill, elements.key, end)) -
           static_cast<std::int64_t>(independent_element<T>(fill, elements.key, 0)) + end * fill.drift;
  }
  std::int64_t sum = 0;
  for_each_before(elements, end, [&](T value) { sum += value; });
  return sum;
}

template std::int64_t sum_before(const Elements<std::int16_t>&, std::int64_t);
template std::int64_t sum_before(const Elements<std::int32_t>&, std::int64_t);
template std::int64_t sum_before(const Elements<std::uint32_t>&, std::int64_t);
template std::int64_t sum_before(const Elements<std::int64_t>&, std::int64_t);

std::array<std::int64_t, 256> counts_of(const Elements<std::uint8_t>& bytes) {
  const Fill& fill = bytes.fill;
  std::array<std::int64_t, 256> counts{};
  if (fill.pattern != Pattern::known_counts || fill.kept_of_256 < 256) {
    for_each_before(bytes, fill.length, [&](std::uint8_t value) { ++counts[value]; });
    return counts;
  }
  // The free chunks hold what an independent fill has at their places.
  const std::uint64_t groups = KnownCounts(bytes.key, fill.length).groups();
  const std::uint64_t grouped = groups * KnownCounts::group_chunks * KnownCounts::chunk_bytes;
  Fill independent = fill;
  independent.pattern = Pattern::independent;
  std::vector<std::uint8_t> free(fill.length - grouped);
  Elements<std::uint8_t>{nullptr, independent, bytes.key}.read(grouped, 1, free);
  for (const std::uint8_t value : free) ++counts[value];
  for (std::uint64_t bits = 0; bits < 256; ++bits)
    counts[dense_lane<std::uint8_t>(fill, bits, 0)] += groups * KnownCounts::chunk_bytes;
  return counts;
}

Contents Contents::about(int output_index) const {
  Contents other = *this;
  other.call_ = call_.about(output_index);
  return other;
}

void Contents::give(std::string_view name, Bytes bytes) {
  const int index = call_.index_of(name);
  if (bytes.size() != call_.buffer(index).bytes()) {
    throw std::logic_error("the buffer " + std::string(name) + " has " + std::to_string(call_.buffer(index).bytes()) +
                           " bytes, and is given " + std::to_string(bytes.size()));
  }
  stored_[index] = std::make_shared<const Bytes>(std::move(bytes));
  call_.mark_as_given(index);
}

void Contents::store() {
  for (int index = 0; index < call_.buffer_count(); ++index) store_one(index);
}

void Contents::store_inputs() {
  for (const int index : call_.indices_where(&Buffer::is_input)) store_one(index);
}

void Contents::store_one(int index) {
  if (bytes_of(index) != nullptr) return;
  Bytes bytes(call_.buffer(index).bytes());
  copy(index, 0, bytes);
  stored_[index] = std::make_shared<const Bytes>(std::move(bytes));
}

void Contents::copy(int index, std::size_t offset, std::span<std::byte> to) const {
  if (bytes_of(index) != nullptr) {
    std::memcpy(to.data(), bytes_of(index) + offset, to.size());
    return;
  }
  draw_into(to, call_.buffer(index), buffer_key(key_, index), offset);
}

void draw_into(std::span<std::byte> to, const Buffer& buffer, Key key, std::size_t offset) {
  visit_type(buffer.type, [&](auto element) { draw_bytes<decltype(element)>(buffer.fill, key, offset / 8, to); });
}

long double exact_value(Type type, const std::byte* bytes, std::int64_t index) {
  return visit_type(type, [&](auto element) {
    std::memcpy(&element, bytes + index * sizeof element, sizeof element);
    return static_cast<long double>(element);
  });
}

}  // namespace warplab
