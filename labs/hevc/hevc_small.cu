// Lab hevc_small. The task is in README.md; check your work with `./warplab check hevc_small`.
#include "hevc.h"

__device__ std::int8_t matrix[32][32];

__global__ void transform(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size,
                          int blocks) {
  // TODO: as in hevc_32, columns and then rows. Row k of the small matrix is the first `size` entries of
  // matrix[k * 32 / size].
}

// In this lab, size is 16 or 8.
void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks) {
  WARPLAB_CUDA_CHECK(cudaMemcpyToSymbol(matrix, hevc_matrix, sizeof hevc_matrix));
  const dim3 block = warplab::block_shape(dim3(size, size));
  // TODO: launch enough blocks of threads. One of them may take several blocks of samples.
  const dim3 grid(1);
  transform<<<grid, block>>>(coeffs, pred, out, size, blocks);
}
