// A few lanes take each block and synchronise only among themselves. Lanes without a block return early.
#include <cooperative_groups.h>

#include "hevc.h"

namespace cg = cooperative_groups;

namespace {

__constant__ std::int8_t matrix[32][32];

template <int size>
__global__ void transform(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int blocks) {
  __shared__ short between[64 / size][size][size];
  const cg::thread_block_tile<size> lanes = cg::tiled_partition<size>(cg::this_thread_block());
  const int block = blockIdx.x * lanes.meta_group_size() + lanes.meta_group_rank();
  if (block >= blocks) return;
  auto& t = between[lanes.meta_group_rank()];
  const int line = lanes.thread_rank();
  for (int y = 0; y < size; ++y) {
    int sum = 64;
    for (int k = 0; k < size; ++k) sum += matrix[k * 32 / size][y] * coeffs[(block * size + k) * size + line];
    t[y][line] = min(max(sum >> 7, -32768), 32767);
  }
  lanes.sync();
  for (int x = 0; x < size; ++x) {
    int sum = 2048;
    for (int k = 0; k < size; ++k) sum += t[line][k] * matrix[k * 32 / size][x];
    const int at = (block * size + line) * size + x;
    out[at] = min(max(pred[at] + (sum >> 12), 0), 255);
  }
}

}  // namespace

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks) {
  static const cudaError_t uploaded = cudaMemcpyToSymbol(matrix, hevc_matrix, sizeof matrix);
  WARPLAB_CUDA_CHECK(uploaded);
  const auto kernel = size == 8 ? transform<8> : transform<16>;
  kernel<<<(blocks * size + 63) / 64, 64>>>(coeffs, pred, out, blocks);
}
