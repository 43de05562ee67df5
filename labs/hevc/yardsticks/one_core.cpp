// CPU baseline: the lab's task on one core, in plain loops that the compiler can vectorise.
#include <algorithm>

#include "hevc.h"

namespace {

// Even/odd butterflies on all columns at once. `in` has its rows `stride` apart.
template <int n, int size>
void butterflies(const int (*__restrict in)[size], int stride, int start, int (*__restrict out)[size]) {
  if constexpr (n == 1) {
    for (int x = 0; x < size; ++x) out[0][x] = start + 64 * in[0][x];
  } else {
    butterflies<n / 2>(in, 2 * stride, start, out);
    for (int y = 0; y < n / 2; ++y) {
      for (int x = 0; x < size; ++x) {
        int odd = 0;
#pragma GCC unroll 16
        for (int k = 1; k < n; k += 2) odd += hevc_matrix[k * 32 / n][y] * in[k * stride][x];
        out[n - 1 - y][x] = out[y][x] - odd;
        out[y][x] += odd;
      }
    }
  }
}

template <int size>
void transform_block(const std::int16_t* coeffs, const std::uint8_t* __restrict pred, std::uint8_t* __restrict out) {
  int values[size][size];
  int sums[size][size];
  const auto for_each_sample = [](auto step) {
    for (int y = 0; y < size; ++y) {
      for (int x = 0; x < size; ++x) step(y, x, y * size + x);
    }
  };
  for_each_sample([&](int y, int x, int at) { values[y][x] = coeffs[at]; });
  butterflies<size>(values, 1, 64, sums);
  for_each_sample([&](int y, int x, int /*at*/) { values[y][x] = std::clamp(sums[x][y] >> 7, -32768, 32767); });
  butterflies<size>(values, 1, 2048, sums);
  for_each_sample([&](int y, int x, int at) { out[at] = std::clamp(pred[at] + (sums[x][y] >> 12), 0, 255); });
}

}  // namespace

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks) {
  const auto transform = size == 32 ? transform_block<32> : size == 16 ? transform_block<16> : transform_block<8>;
  for (int at = 0; at < size * size * blocks; at += size * size) transform(coeffs + at, pred + at, out + at);
}
