// Lab hevc_transfer. The task is in README.md; check your work with `./warplab check hevc_transfer`.
#include "hevc.h"

__device__ std::int8_t matrix[32][32];

__global__ void transform(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out) {
  // TODO: bring your kernel from hevc_32.
}

// Untimed. The calls that follow get these pointers and sizes.
void hevc_prepare(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks) {
  WARPLAB_CUDA_CHECK(cudaMemcpyToSymbol(matrix, hevc_matrix, sizeof hevc_matrix));
  // TODO, once the lab passes: allocate device memory here, and pin the three buffers with cudaHostRegister.
}

void hevc_release() {
  // TODO: undo what hevc_prepare did. It will be called again, with other buffers.
}

// In this lab, the pointers are host pointers and size is always 32.
void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks) {
  const dim3 block = warplab::block_shape(dim3(32, 32));
  // TODO: copy coeffs and pred to the device, launch on the copies, and copy the result back to out.
  const dim3 grid(1);
  transform<<<grid, block>>>(nullptr, nullptr, nullptr);
}
