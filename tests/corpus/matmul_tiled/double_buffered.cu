// Two pairs of tiles in dynamic shared memory take turns, so one barrier a step is enough.
#include <cooperative_groups.h>

#include "matmul.h"

template <class T, int tile>
__global__ void multiply(const T* a, const T* b, T* c, int m, int n, int k) {
  extern __shared__ __align__(16) unsigned char memory[];
  auto* const tiles = reinterpret_cast<T(*)[2][tile][tile]>(memory);
  const cooperative_groups::thread_block block = cooperative_groups::this_thread_block();
  const int x = block.thread_index().x;
  const int y = block.thread_index().y;
  const int row = block.group_index().y * tile + y;
  const int column = block.group_index().x * tile + x;
  T sum = 0;
  for (int step = 0, turn = 0; step < k; step += tile, turn ^= 1) {
    tiles[turn][0][y][x] = row < m && step + x < k ? a[row * k + step + x] : 0;
    tiles[turn][1][y][x] = step + y < k && column < n ? b[(step + y) * n + column] : 0;
    block.sync();
    for (int i = 0; i < tile; ++i) sum += tiles[turn][0][y][i] * tiles[turn][1][i][x];
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  constexpr int bytes = 50 * 1024;  // more than is needed, and more than a block gets without asking
  WARPLAB_CUDA_CHECK(cudaFuncSetAttribute(multiply<float, 16>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  multiply<float, 16><<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16), bytes>>>(a, b, c, m, n, k);
}
