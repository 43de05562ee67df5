// The files of `warplab run`: pictures and filters.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "common/image.h"
#include "common/text.h"
#include "judge.h"

namespace warplab::conv {
namespace {

// The outer product of `line` with itself, times `factor`, with `centre` added in the middle.
Taps outer_product(const std::array<int, 5>& line, int factor, int centre, int shift) {
  Taps taps{{}, shift};
  for (int tap = 0; tap < 25; ++tap) taps.weights[tap] = factor * line[tap / 5] * line[tap % 5];
  taps.weights[12] += centre;
  return taps;
}

const std::map<std::string, Taps>& named_filters() {
  static const std::map<std::string, Taps> filters{{"box", outer_product({1, 1, 1, 1, 1}, 41, -1, 10)},
                                                   {"edges", outer_product({1, 1, 1, 1, 1}, -1, 25, 2)},
                                                   {"gaussian", outer_product({1, 4, 6, 4, 1}, 1, 0, 8)},
                                                   {"identity", outer_product({}, 0, 1, 0)},
                                                   {"sharpen", outer_product({1, 1, 1, 1, 1}, -1, 41, 4)}};
  return filters;
}

std::vector<int> read_numbers(const std::string& path) {
  const std::string text = replace_all(read_text(path, 64 * kibibyte), "−", "-");
  std::vector<int> numbers;
  int line_number = 0;
  for (const std::string_view whole_line : split(text, '\n')) {
    ++line_number;
    std::string line(whole_line.substr(0, whole_line.find('#')));
    std::replace_if(
        line.begin(), line.end(), [](char c) { return c == ',' || c == ';' || c == '"'; }, ' ');
    for (const std::string& word : words(line)) {
      const char* const last = word.data() + word.size();
      const auto [end, error] = std::from_chars(word.data() + (word[0] == '+' ? 1 : 0), last, numbers.emplace_back());
      if (error != std::errc{} || end != last) {
        throw InputError(fmt::format("{}:{}: '{}' is not a whole number", path, line_number, word));
      }
    }
  }
  return numbers;
}

Taps read_filter(const std::string& path) {
  const std::vector<int> numbers = read_numbers(path);
  if (numbers.size() != 26) {
    throw InputError(
        fmt::format("{} holds {} numbers, but a filter is 25 weights and then the shift", path, numbers.size()));
  }
  Taps taps{{}, numbers.back()};
  std::copy_n(numbers.begin(), 25, taps.weights.begin());
  for (const int weight : taps.weights) {
    if (weight < -128 || weight > 127) {
      throw InputError(fmt::format("{}: the weight {} is outside -128 to 127", path, weight));
    }
  }
  if (taps.shift < 0 || taps.shift > 15) {
    throw InputError(fmt::format("{}: the shift {} is outside 0 to 15", path, taps.shift));
  }
  return taps;
}

Taps find_filter(const std::string& name) {
  const auto named = named_filters().find(lower_case(name));
  if (named != named_filters().end()) return named->second;
  if (std::filesystem::exists(name)) return read_filter(name);
  std::vector<std::string> names;
  for (const auto& entry : named_filters()) names.push_back(entry.first);
  throw InputError(fmt::format("the filter '{}' is neither a file nor one of {}", name, join(names, ", ")));
}

Bytes with_repeated_edges(const Image& image, const Extent& extent) {
  Bytes bytes(extent.rows * extent.pitch);
  for (std::int64_t y = 0; y < image.height + 4; ++y) {
    const std::int64_t from_y = std::clamp<std::int64_t>(y - 2, 0, image.height - 1);
    for (std::int64_t x = 0; x < image.width + 4; ++x) {
      const std::int64_t from_x = std::clamp<std::int64_t>(x - 2, 0, image.width - 1);
      std::memcpy(&bytes[y * extent.pitch + 3 * x], &image.pixels[3 * (from_y * image.width + from_x)], 3);
    }
  }
  return bytes;
}

}  // namespace

FileCase read_picture(const Parameters& /*parameters*/, const FileRequest& request) {
  if (request.size) throw InputError("--size does not apply to a convolution");
  const Taps taps = find_filter(request.filter.value_or("gaussian"));
  const Image image = read_image(request.input);
  const Call call = make_call(image.width, image.height, taps);
  Contents contents(call, 0);
  contents.give("src", with_repeated_edges(image, call.buffer(0).extent));
  return {fmt::format("{}, {}x{} pixels", request.input.filename().string(), image.width, image.height),
          std::move(contents), [call](std::span<const std::byte> dst) {
            return encode_png(reinterpret_cast<const std::uint8_t*>(dst.data()), call.scalar("width"),
                              call.scalar("height"), call.scalar("dst_pitch"));
          }};
}

}  // namespace warplab::conv
