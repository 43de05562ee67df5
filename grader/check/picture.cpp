#include "grader/check/picture.h"

#include <algorithm>
#include <array>

#include "common/image.h"
#include "grader/check/comparison.h"

namespace warplab {
namespace {

using Colour = std::array<std::uint8_t, 3>;

constexpr Colour right_colour{235, 235, 235};
constexpr Colour wrong_colour{220, 0, 0};
constexpr Colour unwritten_colour{0, 80, 255};
constexpr std::int64_t vector_row = 256;
constexpr std::int64_t wanted_side = 600;

struct Cell {
  Pixel at;
  double expected;
  double got;
  Colour mark;
};

std::vector<Cell> cells_of(const Problem& problem, const Contents& contents, std::span<const std::byte> output) {
  const Buffer& buffer = contents.call().output();
  const Oracle oracle = problem.oracle(contents);
  std::vector<Cell> cells;
  for (std::int64_t row = 0; row < buffer.extent.rows; ++row) {
    for (std::int64_t column = 0; column < buffer.extent.columns; ++column) {
      const std::int64_t position = row * buffer.extent.pitch + column;
      const Expected expected = oracle(row, column);
      const long double got = exact_value(buffer.type, output.data(), position);
      const Pixel at = problem.pixel != nullptr  ? problem.pixel(contents.call(), row, column)
                       : buffer.extent.rows == 1 ? Pixel{column % vector_row, column / vector_row}
                                                 : Pixel{column, row};
      cells.push_back({at, expected.value, static_cast<double>(got),
                       expected.admits(got)                    ? right_colour
                       : got == garbage_at(contents, position) ? unwritten_colour
                                                               : wrong_colour});
    }
  }
  return cells;
}

std::string enlarged(const std::vector<Colour>& pixels, std::int64_t width) {
  const std::int64_t height = std::ssize(pixels) / width;
  const std::int64_t scale = std::clamp<std::int64_t>(wanted_side / std::max(width, height), 1, 32);
  std::vector<std::uint8_t> bytes;
  for (std::int64_t y = 0; y < height * scale; ++y) {
    for (std::int64_t x = 0; x < width * scale; ++x) {
      const Colour& colour = pixels[y / scale * width + x / scale];
      bytes.insert(bytes.end(), colour.begin(), colour.end());
    }
  }
  return encode_png(bytes.data(), width * scale, height * scale, 3 * width * scale);
}

}  // namespace

void add_picture(Finding& finding, const Problem& problem, const std::string& case_name, const Contents& contents,
                 std::span<const std::byte> output) {
  const std::vector<Cell> cells = cells_of(problem, contents, output);
  std::int64_t width = 0;
  std::int64_t height = 0;
  for (const Cell& cell : cells) {
    width = std::max(width, cell.at.x + 1);
    height = std::max(height, cell.at.y + 1);
  }
  const int pictures = problem.pixel == nullptr ? 0 : 2;
  const std::int64_t panel = width * (height + 2);
  std::vector<Colour> pixels(pictures * panel + width * height, {255, 255, 255});
  for (const Cell& cell : cells) {
    const std::int64_t at = cell.at.y * width + cell.at.x;
    for (int picture = 0; picture < pictures; ++picture) {
      const auto value = static_cast<std::uint8_t>(picture == 0 ? cell.expected : cell.got);
      for (int channel = 0; channel < 3; ++channel) {
        if (cell.at.channel < 0 || cell.at.channel == channel) pixels[picture * panel + at][channel] = value;
      }
    }
    // A pixel is as bad as its worst channel.
    Colour& mark = pixels[pictures * panel + at];
    if (mark != wrong_colour && (mark != unwritten_colour || cell.mark == wrong_colour)) mark = cell.mark;
  }
  finding.picture = enlarged(pixels, width);
  finding.picture_caption = "case " + case_name + (pictures == 0 ? "" : ", as expected, as got, and the difference") +
                            ": red is wrong, blue is unwritten";
}

}  // namespace warplab
