// The answers for whole rows. One element at a time, the ranked size would take a core several minutes.
#include <array>
#include <vector>

#include "labs/matmul/judge.h"

namespace warplab::matmul {
namespace {

constexpr int tile_rows = 4;
constexpr int tile_columns = 8;

// The values of one k: as doubles for the sums, and as magnitudes for the tolerances.
template <int count>
struct Step {
  std::array<double, count> values{};
  std::array<float, count> magnitudes{};

  void set(int index, float value) {
    values[index] = value;
    magnitudes[index] = std::abs(value);
  }
};

struct Tile {
  std::array<Step<tile_columns>, tile_rows> rows{};
};

#ifdef __x86_64__
[[gnu::target_clones("fma", "default")]]
#endif
Tile multiply(const Step<tile_rows>* a, const Step<tile_columns>* b, int k) {
  using Doubles [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;
  using Floats [[gnu::vector_size(32), gnu::aligned(4), gnu::may_alias]] = float;
  Doubles left[tile_rows]{};
  Doubles right[tile_rows]{};
  Floats magnitudes[tile_rows]{};
  for (int i = 0; i < k; ++i) {
#pragma GCC unroll 4
    for (int row = 0; row < tile_rows; ++row) {
      left[row] += a[i].values[row] * *reinterpret_cast<const Doubles*>(&b[i].values[0]);
      right[row] += a[i].values[row] * *reinterpret_cast<const Doubles*>(&b[i].values[4]);
      magnitudes[row] += a[i].magnitudes[row] * *reinterpret_cast<const Floats*>(b[i].magnitudes.data());
    }
  }
  Tile tile;
#pragma GCC unroll 4
  for (int row = 0; row < tile_rows; ++row) {
    *reinterpret_cast<Doubles*>(&tile.rows[row].values[0]) = left[row];
    *reinterpret_cast<Doubles*>(&tile.rows[row].values[4]) = right[row];
    *reinterpret_cast<Floats*>(tile.rows[row].magnitudes.data()) = magnitudes[row];
  }
  return tile;
}

}  // namespace

void whole_rows(const Contents& contents, std::int64_t first_row, std::span<Expected> answers) {
  const auto a = contents.elements<float>("a");
  const auto b = contents.elements<float>("b");
  const std::int64_t n = contents.call().scalar("n");
  const int k = contents.call().scalar("k");
  const std::int64_t rows = std::ssize(answers) / n;
  const double tolerance = relative_tolerance(contents.call());

  std::vector<Step<tile_rows>> of_a((rows + tile_rows - 1) / tile_rows * k);
  for (std::int64_t row = 0; row < rows; ++row) {
    for (int i = 0; i < k; ++i) of_a[row / tile_rows * k + i].set(row % tile_rows, a[(first_row + row) * k + i]);
  }
  std::vector<Step<tile_columns>> of_b(k);
  for (std::int64_t left = 0; left < n; left += tile_columns) {
    const int columns = static_cast<int>(std::min<std::int64_t>(tile_columns, n - left));
    for (int i = 0; i < k; ++i) {
      for (int column = 0; column < columns; ++column) of_b[i].set(column, b[i * n + left + column]);
    }
    for (std::int64_t top = 0; top < rows; top += tile_rows) {
      const Tile tile = multiply(&of_a[top / tile_rows * k], of_b.data(), k);
      for (std::int64_t row = top; row < std::min(rows, top + tile_rows); ++row) {
        const Step<tile_columns>& sums = tile.rows[row - top];
        for (int column = 0; column < columns; ++column)
          answers[row * n + left + column] = {sums.values[column], tolerance * sums.magnitudes[column]};
      }
    }
  }
}

}  // namespace warplab::matmul
