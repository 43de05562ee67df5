// CPU baseline: the lab's task on one core, in plain loops that the compiler can vectorise.
#include <algorithm>

#include "matmul.h"

void matmul(const float* __restrict a, const float* __restrict b, float* __restrict c, int m, int n, int k) {
  std::fill_n(c, m * n, 0);
  for (int row = 0; row < m; ++row) {
    for (int i = 0; i < k; ++i) {
      for (int column = 0; column < n; ++column) c[row * n + column] += a[row * k + i] * b[i * n + column];
    }
  }
}
