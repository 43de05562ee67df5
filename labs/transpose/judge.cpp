#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/problem.h"

namespace warplab {
namespace {

constexpr std::array tile_sides{16, 32, 64};  // that students use

// To move an element counts as one operation.
Case make_case(int rows, int columns) {
  return {fmt::format("rows = {}, columns = {}", rows, columns),
          Call({Buffer::input("in", Type::f32, {rows, columns}, Fill::within(1)),
                Buffer::output("out", Type::f32, {columns, rows})},
               {{"rows", {rows}}, {"columns", {columns}}}),
          2e-9 * sizeof(float) * rows * columns, 1.0 * rows * columns};
}

std::vector<Case> small_cases(const Parameters& /*parameters*/, Key /*key*/) {
  return {make_case(1, 1),    make_case(2, 2),    make_case(2, 3),    make_case(5, 3),    make_case(1, 70),
          make_case(70, 1),   make_case(32, 32),  make_case(31, 33),  make_case(64, 64),  make_case(65, 63),
          make_case(68, 132), make_case(130, 68), make_case(64, 192), make_case(100, 301)};
}

std::vector<Case> middle_cases(const Parameters& /*parameters*/, Key /*key*/) {
  return {make_case(512, 768), make_case(1031, 1027)};
}

std::vector<Case> ranked_cases(const Parameters& parameters, Key /*key*/) {
  return {make_case(parameters.size.at("rows"), parameters.size.at("columns"))};
}

Oracle oracle(const Contents& contents) {
  return [in = contents.elements<float>("in"), columns = contents.call().scalar("columns")](
             std::int64_t y, std::int64_t x) { return Expected{in[x * columns + y]}; };
}

// Reads along the input's rows, which is far quicker than down its columns.
void whole_rows(const Contents& contents, std::int64_t first_row, std::span<Expected> answers) {
  const auto in = contents.elements<float>("in");
  const std::int64_t rows = contents.call().scalar("rows");
  const std::int64_t columns = contents.call().scalar("columns");
  std::vector<float> strip(answers.size() / rows);
  for (std::int64_t row = 0; row < rows; ++row) {
    in.read(row * columns + first_row, 1, strip);
    for (std::size_t at = 0; at < strip.size(); ++at) answers[at * rows + row] = {strip[at]};
  }
}

// An element is unwritten only where the thread that stores it has none to load, in a tile at an edge.
Suspicion stores_only_after_loading(const Contents& contents) {
  const auto in = contents.elements<float>("in");
  const auto garbage = contents.elements<float>("out");
  const std::int64_t rows = contents.call().scalar("rows");
  const std::int64_t columns = contents.call().scalar("columns");
  return {
      "the unwritten elements all lie in edge tiles. A thread with nothing to load may still have one to store: "
      "does it return early, or is its store inside the load's if?",
      [=](std::int64_t y, std::int64_t x, double got) {
        if (got != garbage[y * rows + x]) return got == in[x * columns + y];
        return std::ranges::any_of(tile_sides, [&](int side) {
          return x / side * side + y % side >= rows || y / side * side + x % side >= columns;
        });
      }};
}

std::vector<Suspicion> suspicions(const Contents& contents) {
  const auto in = contents.elements<float>("in");
  const std::int64_t rows = contents.call().scalar("rows");
  const std::int64_t columns = contents.call().scalar("columns");
  const Oracle copied = [=](std::int64_t y, std::int64_t x) { return Expected{in[y * rows + x]}; };
  const Oracle swapped = [=](std::int64_t y, std::int64_t x) {
    const std::int64_t at = y * rows + x;
    return Expected{in[at % columns * rows + at / columns]};
  };
  const auto in_place_in_tiles = [=](std::int64_t y, std::int64_t x, double got) {
    if (rows != columns) return true;  // what a file then does with its edges could be anything
    for (const int tile : tile_sides) {
      const std::int64_t row = y / tile * tile + x % tile;
      const std::int64_t column = x / tile * tile + y % tile;
      if (row < rows && column < columns && in[row * columns + column] == got) return true;
    }
    return false;
  };
  const auto only_tiles_moved = [=](std::int64_t y, std::int64_t x, double got) {
    return in_place_in_tiles(x, y, got);
  };
  const auto in_a_square = [=](std::int64_t /*y*/, std::int64_t /*x*/, double /*got*/) { return rows == columns; };
  return {computes("out is a plain copy of in.", copied),
          computes("rows and columns are swapped: a row of in has `columns` elements, and a row of out has `rows`.",
                   swapped),
          {.hint = "each tile is transposed where it lies: it must also move to the mirrored place.",
           .explains = in_place_in_tiles,
           .shows = in_a_square},
          {.hint = "each tile moves to the mirrored place as it is: it must also be read back along its other side.",
           .explains = only_tiles_moved,
           .shows = [=](std::int64_t y, std::int64_t x,
                        double got) { return rows == columns && got != copied(y, x).value; }},
          stores_only_after_loading(contents)};
}

std::string position(const Call& /*call*/, std::int64_t y, std::int64_t x) { return fmt::format("out[{}][{}]", y, x); }

Pixel pixel(const Call& /*call*/, std::int64_t row, std::int64_t column) { return {column, row}; }

}  // namespace
}  // namespace warplab

const warplab::Problem warplab_problem{.small_cases = warplab::small_cases,
                                       .ranked_cases = warplab::ranked_cases,
                                       .oracle = warplab::oracle,
                                       .position = warplab::position,
                                       .suspicions = warplab::suspicions,
                                       .pixel = warplab::pixel,
                                       .whole_rows = warplab::whole_rows,
                                       .middle_cases = warplab::middle_cases};
