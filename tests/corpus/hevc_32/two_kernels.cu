// One kernel for each pass, with a buffer between them that only grows. The matrix is reached through its address.
#include "hevc.h"

__device__ std::int8_t matrix[32 * 32];

__global__ void columns(const std::int8_t* m, const std::int16_t* coeffs, short* t) {
  const int start = blockIdx.x * 1024;
  int sum = 64;
  for (int k = 0; k < 32; ++k) sum += m[k * 32 + threadIdx.y] * coeffs[start + k * 32 + threadIdx.x];
  t[start + threadIdx.y * 32 + threadIdx.x] = max(-32768, min(32767, sum >> 7));
}

__global__ void rows(const std::int8_t* m, const short* t, std::uint8_t* out) {
  const int start = blockIdx.x * 1024 + threadIdx.y * 32;
  int sum = 2048;
  for (int k = 0; k < 32; ++k) sum += t[start + k] * m[k * 32 + threadIdx.x];
  out[start + threadIdx.x] = max(0, min(255, out[start + threadIdx.x] + (sum >> 12)));
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int /*size*/,
                        int blocks) {
  static short* between = nullptr;
  static int room = 0;
  if (blocks > room) {
    WARPLAB_CUDA_CHECK(cudaFree(between));
    WARPLAB_CUDA_CHECK(cudaMalloc(reinterpret_cast<void**>(&between), sizeof(short[1024]) * blocks));
    room = blocks;
  }
  std::int8_t* m = nullptr;
  WARPLAB_CUDA_CHECK(cudaGetSymbolAddress(reinterpret_cast<void**>(&m), matrix));
  WARPLAB_CUDA_CHECK(cudaMemcpy(m, hevc_matrix, sizeof hevc_matrix, cudaMemcpyHostToDevice));
  WARPLAB_CUDA_CHECK(cudaMemcpy2D(out, 1024, pred, 1024, 1024, blocks, cudaMemcpyDeviceToDevice));
  columns<<<blocks, dim3(32, 32)>>>(m, coeffs, between);
  rows<<<blocks, dim3(32, 32)>>>(m, between, out);
}
