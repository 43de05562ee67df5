#include "grader/check/buffers.h"

#include <fmt/format.h>

#include <algorithm>

namespace warplab {
namespace {

constexpr const char* bounds_hint = "check the bounds of the last threads, or of the last vector.";

std::byte guard_byte(const Contents& contents, std::size_t offset) {
  return static_cast<std::byte>(random_bits(subkey(contents.key(), max_buffers + 1), offset));
}

// Guard number `index` lies before that buffer, and the last one after the last buffer.
std::pair<std::size_t, std::size_t> guard_range(const Layout& layout, const Call& call, int index) {
  return {index == 0 ? 0 : layout.offsets.at(index - 1) + layout.sizes.at(index - 1),
          index == call.buffer_count() ? layout.bytes : layout.offsets.at(index)};
}

std::optional<Finding> changed_guard(const Arena& arena, const Contents& contents, int index) {
  const Call& call = contents.call();
  const auto [start, end] = guard_range(arena.layout(), call, index);
  for (std::size_t at = start; at < end; ++at) {
    if (arena.bytes()[at] == guard_byte(contents, at)) continue;
    const bool after = index == call.buffer_count() || (index > 0 && at - start < end - at);
    return Finding{Kind::out_of_bounds,
                   after ? fmt::format("memory after {} was written, from byte {} past its end",
                                       call.buffer(index - 1).name.view(), at - start + 1)
                         : fmt::format("memory before {} was written, from {} bytes ahead of it",
                                       call.buffer(index).name.view(), end - at),
                   after && at == start ? bounds_hint : ""};
  }
  return std::nullopt;
}

// The offset of the first byte in the range that differs from what the buffer started with.
std::optional<std::size_t> first_change(const Arena& arena, const Contents& contents, int index, std::size_t from,
                                        std::size_t to) {
  std::array<std::byte, 16384> before;
  for (std::size_t chunk = from / 8 * 8; chunk < to; chunk += before.size()) {
    const std::span<const std::byte> now = arena.buffer(index).subspan(chunk, std::min(before.size(), to - chunk));
    contents.copy(index, chunk, std::span(before).first(now.size()));
    if (std::memcmp(now.data(), before.data(), now.size()) == 0) continue;
    for (std::size_t at = std::max(from, chunk) - chunk; at < now.size(); ++at) {
      if (now[at] != before[at]) return chunk + at;
    }
  }
  return std::nullopt;
}

std::optional<Finding> changed_padding(const Arena& arena, const Contents& contents) {
  const Buffer& output = contents.call().output();
  const std::size_t used = output.extent.columns * output.element_bytes();
  const std::size_t pitch = output.extent.pitch * output.element_bytes();
  for (std::int64_t row = 0; used < pitch && row < output.extent.rows; ++row) {
    if (first_change(arena, contents, contents.call().output_index(), row * pitch + used, (row + 1) * pitch)) {
      return Finding{Kind::out_of_bounds,
                     fmt::format("the padding after row {} of {} was written; only the row's first {} bytes may be",
                                 row, output.name.view(), used),
                     bounds_hint};
    }
  }
  return std::nullopt;
}

}  // namespace

GarbageKeys garbage_keys_of(const Contents& contents) {
  GarbageKeys keys;
  for (const int index : contents.call().indices_where(&Buffer::has_oracle)) {
    if (!contents.call().buffer(index).is_input() && !contents.call().is_given(index))
      keys.at(index) = buffer_key(contents.key(), index);
  }
  return keys;
}

void fill_buffers(const Arena& arena, const Contents& contents, const GarbageKeys& blank) {
  for (int index = 0; index < contents.call().buffer_count(); ++index) {
    if (!blank.at(index)) contents.copy(index, 0, arena.buffer(index));
  }
}

void fill_guards(const Arena& arena, const Contents& contents) {
  for (int index = 0; index <= contents.call().buffer_count(); ++index) {
    const auto [start, end] = guard_range(arena.layout(), contents.call(), index);
    for (std::size_t at = start; at < end; ++at) arena.bytes()[at] = guard_byte(contents, at);
  }
}

std::optional<Finding> find_stray_write(const Arena& arena, const Contents& contents) {
  const Call& call = contents.call();
  for (int index = 0; index <= call.buffer_count(); ++index) {
    if (auto finding = changed_guard(arena, contents, index)) return finding;
  }
  for (int index = 0; index < call.buffer_count(); ++index) {
    const Buffer& input = call.buffer(index);
    if (input.kind != BufferKind::input) continue;
    if (const auto at = first_change(arena, contents, index, 0, input.bytes())) {
      return Finding{Kind::input_modified,
                     fmt::format("{}[{}] was changed", input.name.view(), *at / input.element_bytes()),
                     "the inputs must be left as they were."};
    }
  }
  for (const int index : call.indices_where(&Buffer::is_output)) {
    if (auto finding = changed_padding(arena, contents.about(index))) return finding;
  }
  return std::nullopt;
}

std::vector<std::int64_t> sample_of_written(const Arena& arena, const Contents& contents, const BlankOutputs& blank,
                                            std::size_t most) {
  const int index = contents.call().output_index();
  const Extent& extent = contents.call().output().extent;
  const std::size_t size = contents.call().output().element_bytes();
  const std::span<const std::byte> output = arena.buffer(index);
  // A position is kept if its hash is small enough. Whenever there are too many, that bound is halved.
  std::uint64_t bound = UINT64_MAX;
  const auto dropped = [&](std::int64_t position) { return (position + 1) * 0x9e3779b97f4a7c15U > bound; };
  std::vector<std::int64_t> positions;
  std::array<std::byte, Layout::page> before;
  for (std::size_t chunk = 0; chunk < output.size(); chunk += before.size()) {
    if (blank.is_blank(index, chunk)) continue;
    const std::size_t bytes = std::min(before.size(), output.size() - chunk);
    contents.copy(index, chunk, std::span(before).first(bytes));
    if (std::memcmp(&output[chunk], before.data(), bytes) == 0) continue;
    for (auto position = static_cast<std::int64_t>(chunk / size); position * size < chunk + bytes; ++position) {
      if (dropped(position) || position % extent.pitch >= extent.columns) continue;
      if (std::memcmp(&output[position * size], &before[position * size - chunk], size) != 0)
        positions.push_back(position);
    }
    while (positions.size() > most) {
      bound /= 2;
      std::erase_if(positions, dropped);
    }
  }
  return positions;
}

}  // namespace warplab
