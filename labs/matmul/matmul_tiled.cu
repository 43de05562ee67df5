// Lab matmul_tiled. The task is in README.md; check your work with `./warplab check matmul_tiled`.
#include "matmul.h"

constexpr int tile = 16;

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  // TODO: declare a __shared__ tile for a and one for b. Walk along k one tile at a time:
  //   1. load one element of each tile, or zero where the tile hangs over the matrix's edge;
  //   2. wait until the whole block has loaded;
  //   3. add this thread's products from the two tiles;
  //   4. wait again, before the tiles are overwritten.
  // Then store the sum, if this thread's element of c exists.
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const dim3 block = warplab::block_shape(dim3(tile, tile));
  // TODO: launch one block for each tile of c.
  const dim3 grid(1, 1);
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
