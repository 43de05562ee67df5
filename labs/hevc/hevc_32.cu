// Lab hevc_32. The task is in README.md; check your work with `./warplab check hevc_32`.
#include "hevc.h"

__device__ std::int8_t matrix[32][32];

__global__ void transform(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out) {
  // TODO: transform the columns of this block into a __shared__ array, rounding and clipping to 16 bits.
  // TODO: once every thread has done so, transform the rows, round, add the prediction and clamp.
  // hevc.h has the formulas.
}

// In this lab, size is always 32.
void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks) {
  WARPLAB_CUDA_CHECK(cudaMemcpyToSymbol(matrix, hevc_matrix, sizeof hevc_matrix));
  const dim3 block = warplab::block_shape(dim3(32, 32));
  // TODO: launch one block of threads for each block of samples.
  const dim3 grid(1);
  transform<<<grid, block>>>(coeffs, pred, out);
}
