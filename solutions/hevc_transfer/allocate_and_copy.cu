// Plain: every call allocates, copies in, runs the two-product kernel, copies out and frees.
#include "hevc.h"

__device__ std::int8_t matrix[32][32];

__global__ void transform(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out) {
  __shared__ int m[32][32];
  __shared__ int input[32][32];
  __shared__ int t[32][32];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int sample = blockIdx.x * 1024 + y * 32 + x;
  m[y][x] = matrix[y][x];
  input[y][x] = coeffs[sample];
  __syncthreads();

  int sum = 64;
  for (int k = 0; k < 32; ++k) sum += m[k][y] * input[k][x];
  t[y][x] = min(max(sum >> 7, -32768), 32767);
  __syncthreads();

  sum = 2048;
  for (int k = 0; k < 32; ++k) sum += t[y][k] * m[k][x];
  out[sample] = min(max(pred[sample] + (sum >> 12), 0), 255);
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int /*size*/,
                        int blocks) {
  const std::size_t samples = std::size_t{1024} * blocks;
  std::int16_t* device_coeffs = nullptr;
  std::uint8_t* device_pred = nullptr;
  std::uint8_t* device_out = nullptr;
  WARPLAB_CUDA_CHECK(cudaMalloc(&device_coeffs, 2 * samples));
  WARPLAB_CUDA_CHECK(cudaMalloc(&device_pred, samples));
  WARPLAB_CUDA_CHECK(cudaMalloc(&device_out, samples));

  WARPLAB_CUDA_CHECK(cudaMemcpyToSymbol(matrix, hevc_matrix, sizeof hevc_matrix));
  WARPLAB_CUDA_CHECK(cudaMemcpy(device_coeffs, coeffs, 2 * samples, cudaMemcpyHostToDevice));
  WARPLAB_CUDA_CHECK(cudaMemcpy(device_pred, pred, samples, cudaMemcpyHostToDevice));
  transform<<<blocks, dim3(32, 32)>>>(device_coeffs, device_pred, device_out);
  WARPLAB_CUDA_CHECK(cudaMemcpy(out, device_out, samples, cudaMemcpyDeviceToHost));

  WARPLAB_CUDA_CHECK(cudaFree(device_coeffs));
  WARPLAB_CUDA_CHECK(cudaFree(device_pred));
  WARPLAB_CUDA_CHECK(cudaFree(device_out));
}
